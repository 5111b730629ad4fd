# The words of the tables and pages of marks. A new language is a file with the same keys.
separator: ","  # of cells, and of a number's fraction, as Excel expects them in this language
point: "."
marks: Marks
name: Name
total: Total
problem: Problem
score: Score
file: File
verdict: Verdict
passed: Tests passed
of: "{0} of {1}"
at_least: "at least {0} of {1}"
subtask: Subtask
nothing: Nothing was handed in
others: Other attempts
first_failure: "The first test that it fails: {0}"
shrunk: "A smaller input with the same failure, made from test {0}"
input: Input
answer: Right answer
output: The program's output
errors: The program's errors
compiler: The compiler's messages
message: The judge's message
empty: (empty)
line: "The first mistake is on line {0} of the output."
own_page: A page to hand out
unmatched: Files that were not judged
notes: Notes
verdicts:
  AC: Accepted
  WA: Wrong answer
  PE: Wrong output format
  TLE: Time limit exceeded
  MLE: Memory limit exceeded
  OLE: Too much output
  RE: Runtime error
  CE: Compilation error
  FAIL: The checker failed
  UNJUDGED: Not judged
why:
  not-a-program: not a program in a known language
  no-problem: its name has no problem's name or letter
  several-problems: its name fits several problems
  no-person: it is in nobody's folder
  link: a link, not a file
  unopened: the archive cannot be opened
