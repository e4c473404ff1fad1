/* The library's own variables come first, then the system's folders for the user. */
#include "base/paths.h"

#include "base/os.h"
#include "base/text.h"

#include <string.h>

static tunefft_status locate(const char *name, const tf_user_folder *usual, char **path)
{
    const char *own_folder = tf_environment("TUNEFFT_HOME");
    const char *named_folder = tf_environment(usual->variable);
    const char *home = usual->under_home ? tf_environment("HOME") : NULL;
    tf_text text = {0};
    if (own_folder) {
        tf_text_add(&text, "%s/%s", own_folder, name);
    } else if (named_folder && tf_is_absolute(named_folder)) {
        tf_text_add(&text, "%s/tunefft/%s", named_folder, name);
    } else if (home) {
        tf_text_add(&text, "%s/%s/tunefft/%s", home, usual->under_home, name);
    }
    return tf_text_finish(&text, path);
}

tunefft_status tf_tuning_path(char **path)
{
    return locate("tuning.db", &tf_data_folder, path);
}

tunefft_status tf_kernels_path(const char *folder, char **path)
{
    folder = folder && *folder ? folder : tf_environment("TUNEFFT_KERNEL_CACHE");
    if (!folder) {
        return locate("kernels.db", &tf_cache_folder, path);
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
