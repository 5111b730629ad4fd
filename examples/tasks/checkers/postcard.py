import re


def check(values, output, answer):
    if output.pass_number == 1:
        card = output.word(name="postcard")
        if not re.fullmatch("[a-z]{1,7}", card):
            output.reject("a postcard has at most 7 letters")
        output.next_pass(f"read\n{card}\n", keep=card)
    if output.int(name="x") != values.x:
        output.reject(f"the postcard '{output.kept}' was written for {values.x}")
