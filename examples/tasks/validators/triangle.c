/* Called as a testlib validator is: exit code 0 accepts, and `--group NAME` names a subtask. */
#include <stdio.h>
#include <string.h>

static int reject(const char *why) {
    fprintf(stderr, "FAIL %s\n", why);
    return 3;
}

int main(int argc, char **argv) {
    int a, b, c;
    if (scanf("%d %d %d", &a, &b, &c) != 3) return reject("expected three sides");
    if (a + b <= c || a + c <= b || b + c <= a) return reject("these sides make no triangle");
    if (argc == 3 && !strcmp(argv[2], "isosceles") && a != b && b != c && a != c)
        return reject("no two sides are equal");
    return 0;
}
