/* The library's own variables come first, then the XDG base directory specification. */
#include "base/paths.h"

#include "base/os.h"
#include "base/text.h"

#include <string.h>

static tunefft_status locate(const char *name, const char *xdg_variable, const char *xdg_default,
                             char **path)
{
    const char *own_folder = tf_environment("TUNEFFT_HOME");
    const char *xdg_folder = tf_environment(xdg_variable);
    const char *home = tf_environment("HOME");
    tf_text text = {0};
    if (own_folder) {
        tf_text_add(&text, "%s/%s", own_folder, name);
    } else if (xdg_folder && xdg_folder[0] == '/') { /* The specification bans relative paths. */
        tf_text_add(&text, "%s/tunefft/%s", xdg_folder, name);
    } else if (home) {
        tf_text_add(&text, "%s/%s/tunefft/%s", home, xdg_default, name);
    }
    return tf_text_finish(&text, path);
}

tunefft_status tf_tuning_path(char **path)
{
    return locate("tuning.db", "XDG_DATA_HOME", ".local/share", path);
}

tunefft_status tf_kernels_path(const char *folder, char **path)
{
    folder = folder && *folder ? folder : tf_environment("TUNEFFT_KERNEL_CACHE");
    if (!folder) {
        return locate("kernels.db", "XDG_CACHE_HOME", ".cache", path);
    }
    tf_text text = {0};
    tf_text_add(&text, "%s/kernels.db", folder);
    return tf_text_finish(&text, path);
}

tf_file_use tf_use_of_files(void)
{
    static const char *const names[TF_FILES_UNKNOWN] = {"read-write", "read-only", "none"};
    const char *setting = tf_environment("TUNEFFT_STORE");
    tf_file_use use = TF_FILES_READ_WRITE;
    while (setting && use < TF_FILES_UNKNOWN && strcmp(setting, names[use]) != 0) {
        use++;
    }
    return use;
}
