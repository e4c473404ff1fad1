/* Things that go wrong with files. Each lasts for the rest of the calling process. */
#ifndef TESTS_STORE_FAULTS_H
#define TESTS_STORE_FAULTS_H

#include <stdbool.h>

typedef struct file_fault {
    void (*inflict)(const char *path); /* On a sound file in HOME_FOLDER. */
    const char *message;               /* Part of what is then said of tuning.db. */
    bool still_readable;
    bool is_damage;
} file_fault;

enum { FAULT_COUNT = 11 };

extern const file_fault faults[FAULT_COUNT];

/* The process is killed when SQLite is about to make its `count`th write from now. */
void die_at_write(int count);

#endif
