/* As much of GNU's getopt_long() as the programs use. Microsoft's C library has none. */
#ifndef TF_OS_WINDOWS_GETOPT_H
#define TF_OS_WINDOWS_GETOPT_H

enum { no_argument, required_argument };

struct option {
    const char *name;
    int has_arg;
    int *flag; /* Always NULL. */
    int val;
};

/* MinGW's library has the usual names. */
#define optarg tf_optarg
#define optind tf_optind
#define getopt_long tf_getopt_long

extern char *optarg;
extern int optind;

/* Short options come singly and take no value. At the end, the other arguments start at `optind`.
 */
int getopt_long(int argc, char **argv, const char *letters, const struct option *options,
                const int *unused);

#endif
