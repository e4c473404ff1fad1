/* Takes the options from among the arguments, by moving each before those that are not options. */
#include <getopt.h>

#include <stdio.h>
#include <string.h>

char *optarg;
int optind = 1;

static char *take(char **argv, int index)
{
    char *word = argv[index];
    memmove(argv + optind + 1, argv + optind, (size_t)(index - optind) * sizeof *argv);
    argv[optind++] = word;
    return word;
}

/* A name may be cut short, as long as only one option starts so. Reports a failure. */
static const struct option *find(const char *program, const char *word, size_t length,
                                 const struct option *options)
{
    const struct option *found = NULL;
    int count = 0;
    for (; options->name; options++) {
        if (strncmp(options->name, word + 2, length) == 0) {
            if (!options->name[length]) {
                return options;
            }
            found = options;
            count++;
        }
    }
    if (count == 0) {
        fprintf(stderr, "%s: unrecognized option '%s'\n", program, word);
    } else if (count > 1) {
        fprintf(stderr, "%s: option '%s' is ambiguous\n", program, word);
    }
    return count == 1 ? found : NULL;
}

int getopt_long(int argc, char **argv, const char *letters, const struct option *options,
                const int *unused)
{
    (void)unused;
    int index = optind;
    while (index < argc && (argv[index][0] != '-' || !argv[index][1])) {
        index++;
    }
    char *word = index < argc ? take(argv, index) : NULL;
    if (!word || strcmp(word, "--") == 0) {
        return -1;
    }
    if (word[1] != '-') {
        if (!word[2] && strchr(letters, word[1])) {
            return word[1];
        }
        fprintf(stderr, "%s: invalid option -- '%s'\n", argv[0], word + 1);
        return '?';
    }
    const size_t length = strcspn(word + 2, "=");
    const struct option *found = find(argv[0], word, length, options);
    if (!found) {
        return '?';
    }
    optarg = word[2 + length] ? word + 3 + length : NULL;
    if (found->has_arg && !optarg && index + 1 < argc) {
        optarg = take(argv, index + 1);
    }
    if (!found->has_arg != !optarg) {
        fprintf(stderr, "%s: option '--%s' %s an argument\n", argv[0], found->name,
                optarg ? "doesn't allow" : "requires");
        return '?';
    }
    return found->val;
}
