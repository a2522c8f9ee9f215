#include "base/file.h"
#include "support/run.h"

#include <sys/stat.h>

Test(file, drops_a_byte_order_mark_and_refuses_utf16_by_name) {
    g_autoptr(Scratch) folder = scratch_new();
    g_autofree char *path = g_build_filename(folder, "a.txt", NULL);
    scratch_write(folder, "a.txt", "\xEF\xBB\xBFrelu\n");
    g_autofree char *text = file_read_text(path, NULL);
    cr_assert_str_eq(text, "relu\n");

    g_autoptr(GError) error = NULL;
    cr_assert(g_file_set_contents(path, "\xFF\xFEr\0", 4, NULL));
    cr_assert_null(file_read_text(path, &error));
    assert_contains(error->message, "a.txt: the file is UTF-16");
}

Test(file, does_not_wait_on_a_named_pipe) {
    g_autoptr(Scratch) folder = scratch_new();
    g_autofree char *path = g_build_filename(folder, "pipe.c", NULL);
    g_autoptr(GError) error = NULL;
    cr_assert(mkfifo(path, 0600) == 0);
    cr_assert_null(file_read_text(path, &error));
    assert_contains(error->message, "not a regular file");
}

Test(file, reports_a_failed_write) {
    g_autoptr(GError) error = NULL;
    cr_assert_not(file_write("/dev/full", "text", &error));
    assert_contains(error->message, "No space left");
}

Test(file, keeps_permissions_whatever_the_umask) {
    g_autoptr(Scratch) folder = scratch_new();
    g_autofree char *path = g_build_filename(folder, "shared.txt", NULL);
    struct stat status;
    umask(077);
    scratch_write(folder, "shared.txt", "old");
    cr_assert(chmod(path, 0664) == 0 && file_write(path, "new", NULL) && stat(path, &status) == 0);
    cr_assert_eq(status.st_mode & 0777, 0664);
}
