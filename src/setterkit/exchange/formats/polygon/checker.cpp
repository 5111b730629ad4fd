// A checker with testlib's protocol, written by `tk export`. It needs C++17 and no testlib.h.
//
//     check INPUT OUTPUT ANSWER [REPORT [-appes]]     exits with 0 ok, 1 wrong, 2 wrong form, 3 the jury's fault
//     check INPUT ANSWER FOLDER < OUTPUT              as DOMjudge calls it: exits with 42 or 43
//
// A wrong token is a wrong answer. Only where there is none, a flaw of whitespace is a wrong form.
// The problem's rules are at the end.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <string_view>
#include <sys/stat.h>
#include <vector>
using std::string;
using Text = std::string_view;
const size_t NONE = Text::npos;

struct Tolerance { string numerator, denominator; double value; };  // below 0: there is none
struct Rules {
    string mode;  // exact, lines, tokens, floats, unordered-lines, unordered-tokens, kattis, kattis-spaces, any
    string allow;
    bool ignore_case;
    bool exact_integers;  // an integer of the answer gets no tolerance
    Tolerance absolute, relative;
    std::map<string, string> small_letters;  // beyond A-Z
    bool allows(Text flaw) const { return allow.find(flaw) != NONE; }
};
extern const Rules RULES;

enum Verdict { OK, WRONG, FORM, FAIL };
struct Result { Verdict verdict; string message; };

bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool starts(Text text, Text start) { return text.substr(0, start.size()) == start; }
bool has(Text text, Text chars) { return text.find_first_of(chars) != NONE; }

template <class Test> Text take(Text &text, Test test) {
    Text taken = text.substr(0, std::find_if_not(text.begin(), text.end(), test) - text.begin());
    text.remove_prefix(taken.size());
    return taken;
}
bool take_one(Text &text, Text chars) { return has(text.substr(0, 1), chars) && (text.remove_prefix(1), true); }
Text take_gap(Text &text) { return take(text, is_space); }
Text take_token(Text &text) { return take_gap(text), take(text, [](char c) { return !is_space(c); }); }

string quoted(Text token) {
    string shown(token.substr(0, 40));
    for (char &c : shown) c = c < ' ' || c > '~' || has("<>&", Text(&c, 1)) ? '?' : c;
    return token.empty() ? "the end" : "'" + shown + (token.size() > 40 ? "...'" : "'");
}

string replaced(Text text, const std::map<string, string> &letters) {
    string made;
    for (size_t at = 0, size; at < text.size(); at += size) {
        unsigned char lead = text[at];
        size = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
        auto found = lead < 0xC2 ? letters.end() : letters.find(string(text.substr(at, size)));
        if (found != letters.end()) made += found->second;
        else made += text[at], size = 1;
    }
    return made;
}

string small(Text text) {
    string made = replaced(text, RULES.small_letters);
    for (char &c : made) c = c >= 'A' && c <= 'Z' ? c + 32 : c;
    return made;
}

string with_plain_spaces(Text text) {
    std::map<string, string> odd{{"\xc2\xa0", " "}, {"\xe2\x80\xaf", " "}, {"\xe2\x81\x9f", " "}, {"\xe3\x80\x80", " "},
                                 {"\xe2\x81\xa0", ""}, {"\xef\xbb\xbf", ""}, {"\xe2\x80\x8e", ""}, {"\xe2\x80\x8f", ""}};
    for (int last = 0x80; last <= 0x8b; last++) odd[string("\xe2\x80") + char(last)] = last < 0x8b ? " " : "";
    return replaced(text, odd);
}

// Numbers are compared exactly, as rows of digits with the units first.
using Digits = std::vector<long long>;
struct Number { bool valid, plain, negative; string digits; long power; };

Number number_of(Text token) {
    bool plain = !starts(token, "+"), negative = starts(token, "-"), valid = token.size() <= 1 << 20;
    take_one(token, "+-");
    string digits(take(token, is_digit));
    Text fraction = take_one(token, ".") ? take(token, is_digit) : "";
    long power = -long(fraction.size());
    if (take_one(token, "eE")) {
        int sign = starts(token, "-") ? -1 : 1;
        take_one(token, "+-");
        Text exponent = take(token, is_digit);
        plain = false, valid = valid && !exponent.empty() && exponent.size() <= 4;
        if (valid) power += sign * std::stol(string(exponent));
    }
    digits += fraction;
    return {valid && token.empty() && !digits.empty(), plain, negative, digits, power};
}

// Adds sign * first * second * 10^shift, and leaves the carries for later.
void add_product(Digits &sum, int sign, Text first, Text second, size_t shift) {
    sum.resize(std::max(sum.size(), first.size() + second.size() + shift));
    for (size_t i = 0; i < first.size(); i++)
        for (size_t j = 0; j < second.size(); j++)
            sum[i + j + shift] += sign * (first.rbegin()[i] - '0') * (second.rbegin()[j] - '0');
}

bool within(const Number &found, const Number &wanted, const Tolerance &tolerance, const Number &scale) {
    long least = std::min({found.power, wanted.power, scale.power});
    for (int side : {1, -1}) {  // tolerance * scale - side * (found - wanted) is not negative
        Digits sum;
        add_product(sum, 1, scale.digits, tolerance.numerator, scale.power - least);
        add_product(sum, found.negative ? side : -side, found.digits, tolerance.denominator, found.power - least);
        add_product(sum, wanted.negative ? -side : side, wanted.digits, tolerance.denominator, wanted.power - least);
        long long carry = 0;
        for (long long digit : sum) carry += digit, carry = carry / 10 - (carry % 10 < 0);
        if (carry < 0) return false;
    }
    return tolerance.value >= 0;
}

bool close_enough(Text one, Text other) {
    Number found = number_of(one), wanted = number_of(other);
    if (!found.valid || !wanted.valid || !(found.plain || RULES.allows("scientific"))) return false;
    if (RULES.exact_integers && wanted.plain && !has(other, ".")) return false;
    double a = std::atof(string(one).c_str()), b = std::atof(string(other).c_str());
    double room = std::max(RULES.absolute.value, RULES.relative.value * std::fabs(b));
    if (std::fabs(a - b) + 1e-14 * (std::fabs(a) + std::fabs(b)) + 1e-290 < 0.99 * room) return true;  // plainly so
    return within(found, wanted, RULES.absolute, number_of("1")) || within(found, wanted, RULES.relative, wanted);
}

bool is_nan(Text token) {
    take_one(token, "+-");
    string word = has(token, "nN") ? small(token) : "";
    return word == "nan" || (starts(word, "nan(") && word.back() == ')') || starts(word, "1.#ind") || starts(word, "1.#qnan");
}

// As glibc's scanf reads one: an exponent may have no digits.
bool kattis_number(const string &token, double &value) {
    char *end;
    value = std::strtod(token.c_str(), &end);
    Text read(token.c_str(), end - token.c_str()), rest = end, bare = token;
    Text exponent = has(read, "xX") ? "pP" : "eE";
    if (!has(read, exponent) && take_one(rest, exponent)) take_one(rest, "+-");
    take_one(bare, "+-");
    return !read.empty() && (rest.empty() || bare == "0x." || bare == "0X.") && std::isfinite(value);
}

bool same_for_kattis(Text one, Text other) {
    string found(one.substr(0, one.find('\0'))), wanted(other.substr(0, other.find('\0')));
    double absolute = RULES.absolute.value, relative = RULES.relative.value, a, b;
    if (std::max(absolute, relative) < 0 || !kattis_number(wanted, b)) return found == wanted;
    return kattis_number(found, a) && std::fabs(b - a) <= std::max(absolute, relative * std::fabs(b));
}

std::vector<string> sorted_items(Text text) {
    std::vector<string> items;
    for (;;) {
        bool apart = has(take_gap(text), "\r\n") || items.empty() || RULES.mode == "unordered-tokens";
        if (text.empty()) break;
        if (apart) items.emplace_back(take_token(text));
        else items.back().append(" ").append(take_token(text));
    }
    std::sort(items.begin(), items.end());
    return items;
}

// Empty if nothing is wrong.
string wrong_token(Text output, Text answer) {
    if (starts(RULES.mode, "unordered")) {
        auto found = sorted_items(output), wanted = sorted_items(answer);
        auto [one, other] = std::mismatch(found.begin(), found.end(), wanted.begin(), wanted.end());
        if (other != wanted.end() && (one == found.end() || *other < *one)) return quoted(*other) + " is missing";
        return one == found.end() ? "" : quoted(*one) + " is one too many";
    }
    auto alike = RULES.mode == "floats" ? close_enough : starts(RULES.mode, "kattis") ? same_for_kattis : nullptr;
    for (long long count = 1;; count++) {
        Text found = take_token(output), wanted = take_token(answer);
        if (found != wanted && (found.empty() || wanted.empty() || !alike || !alike(found, wanted)))
            return "token " + std::to_string(count) + ": expected " + quoted(wanted) + ", found " + quoted(found);
        if (found.empty()) return "";
    }
}

// A run of whitespace: line breaks with what stands among them, then a tail of spaces.
struct Gap {
    Text tail;
    size_t breaks = 0, first_end = 0;
    bool crlf = false, lone_cr = false, trailing = false;
    explicit Gap(Text text) : tail(text.substr(text.find_last_of("\r\n") + 1)) {
        for (size_t at = 0; at + tail.size() < text.size(); at++) {
            Text rest = text.substr(at);
            if (starts(rest, "\r\n")) crlf = true;
            else if (rest[0] == '\r') lone_cr = true;
            else if (rest[0] != '\n') trailing = true;
            bool ends = rest[0] == '\n' || (rest[0] == '\r' && !starts(rest, "\r\n") && !starts(rest, "\r\r\n"));
            if (ends && !breaks++) first_end = at + 1;
        }
    }
};

// The output may have clean line ends, or those that the answer has at the same place.
string flaw_in(Text one, Text other, bool last, bool any_token) {
    bool by_line = RULES.mode == "lines";
    if (one == other || (last && by_line)) return "";
    if (RULES.mode == "kattis-spaces") return "spacing";
    Gap found(one), wanted(other);
    if (last) {
        size_t lines = found.breaks + !found.tail.empty(), most = wanted.breaks + !wanted.tail.empty();
        if (lines > 1 && RULES.allows("trailing-blank-lines")) found = Gap(one.substr(0, found.first_end));
        else if (lines > 1 && lines > most) return "trailing-blank-lines";
        found.trailing |= !found.tail.empty(), wanted.trailing |= !wanted.tail.empty();
        if (!found.breaks && wanted.breaks && any_token && !RULES.allows("missing-final-newline"))
            return "missing-final-newline";
    } else if (found.breaks != wanted.breaks) return "line-break";
    else if (found.tail != wanted.tail && !by_line) return "spacing";
    if (found.lone_cr && !wanted.lone_cr) return "lone-cr";
    if (found.crlf && !wanted.crlf && !by_line && !RULES.allows("crlf")) return "crlf";
    return found.trailing && !wanted.trailing && !by_line && !RULES.allows("trailing-spaces") ? "trailing-spaces" : "";
}

string wrong_form(Text output, Text answer) {
    if (RULES.mode != "exact" && RULES.mode != "lines" && RULES.mode != "kattis-spaces") return "";
    for (long long count = 0;; count++, take_token(output), take_token(answer)) {
        Text found = take_gap(output), wanted = take_gap(answer);
        string flaw = flaw_in(found, wanted, output.empty(), count > 0);
        if (!flaw.empty()) return "after token " + std::to_string(count) + ": " + flaw;
        if (output.empty()) return "";
    }
}

bool is_wide(Text text) { return starts(text, "\xff\xfe") || starts(text, "\xfe\xff") || starts(text, Text("\0\0\xfe\xff", 4)); }
bool take_bom(string &text) { return starts(text, "\xef\xbb\xbf") && (text.erase(0, 3), true); }
bool take_ctrl_z(string &text) { return !text.empty() && text.back() == '\x1a' && (text.pop_back(), true); }

Result check(string output, string answer) {
    if (RULES.mode == "any") return {OK, "the interactor has judged it"};
    if (RULES.ignore_case) output = small(output), answer = small(answer);
    if (starts(RULES.mode, "kattis")) {
        string wrong = wrong_token(output, answer);
        if (wrong.empty()) wrong = wrong_form(output, answer);
        return {wrong.empty() ? OK : WRONG, wrong};
    }
    bool bom = take_bom(output) > take_bom(answer), ctrl_z = take_ctrl_z(output) > take_ctrl_z(answer);
    if (is_wide(answer)) return {FAIL, "the answer is not UTF-8"};
    if (is_wide(output)) return {FORM, "the output is not UTF-8"};
    for (Text rest = answer; RULES.mode == "floats" && !rest.empty();)
        if (is_nan(take_token(rest))) return {FAIL, "the answer holds a NaN, which no output can match"};
    if (string wrong = wrong_token(output, answer); !wrong.empty()) {
        string plain = with_plain_spaces(answer);
        if (wrong_token(output, plain).empty()) answer = plain;
        else if (wrong_token(with_plain_spaces(output), answer).empty()) return {FORM, "a no-break or invisible space"};
        else return {WRONG, wrong};
    }
    string flaw = bom && !RULES.allows("bom") ? "bom" : ctrl_z ? "ctrl-z" : wrong_form(output, answer);
    return {flaw.empty() ? OK : FORM, flaw};
}

bool read_all(FILE *file, string &text) {
    static char block[1 << 16];
    while (size_t size = file ? std::fread(block, 1, sizeof block, file) : 0) text.append(block, size);
    return file && !std::ferror(file);
}

int main(int count, char **words) {
    std::vector<string> paths;
    for (int at = 1; at < count; at++)
        if (Text(words[at]) == "--testset" || Text(words[at]) == "--group") at++;
        else paths.push_back(words[at]);
    paths.resize(5);
    struct stat third;
    bool domjudge = !stat(paths[2].c_str(), &third) && (third.st_mode & S_IFMT) == S_IFDIR;
    string output, answer, report = domjudge ? paths[2] + "/judgemessage.txt" : paths[3];
    Result result;
    if (!read_all(std::fopen(paths[domjudge ? 1 : 2].c_str(), "rb"), answer)) result = {FAIL, "the answer cannot be read"};
    else if (!read_all(domjudge ? stdin : std::fopen(paths[1].c_str(), "rb"), output)) result = {FORM, "there is no output"};
    else result = check(std::move(output), std::move(answer));

    const char *said[] = {"ok", "wrong answer", "wrong output format", "FAIL"};
    const char *outcomes[] = {"accepted", "wrong-answer", "presentation-error", "fail"};
    std::fprintf(stderr, "%s %s\n", said[result.verdict], result.message.c_str());
#ifdef EJUDGE
    const int codes[] = {0, 5, 4, 6};
    report.clear();  // ejudge's further arguments are not testlib's
#else
    const int codes[] = {0, 1, 2, 3};
#endif
    if (FILE *file = std::fopen(report.c_str(), "w")) {
        if (small(paths[4]) != "-appes") std::fputs(result.message.c_str(), file);
        else std::fprintf(file, "<?xml version=\"1.0\" encoding=\"utf-8\"?><result outcome = \"%s\">%s</result>\n",
                          outcomes[result.verdict], result.message.c_str());
        std::fclose(file);
    }
    return domjudge && result.verdict != FAIL ? 42 + (result.verdict != OK) : codes[result.verdict];
}
