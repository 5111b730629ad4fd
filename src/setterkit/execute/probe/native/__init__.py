"""The probe for C and C++: `runtime.c` is linked in, and forks the program for each run."""
