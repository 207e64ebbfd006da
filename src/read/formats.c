#include "formats.h"

#define STACKS .has_stacks = true, .plain_names = true

const Format FORMATS[FILE_FORMATS] = {
    [FILE_CALLGRIND] = {callgrind_read},
    [FILE_CACHEGRIND] = {callgrind_read, {.lacks_calls = true}},
    [FILE_XTREE] = {callgrind_read, {STACKS, .is_heap = true}, "DB totB"},
    [FILE_MASSIF] = {massif_read, {STACKS, .is_heap = true}, "totB"},
    [FILE_DHAT] = {dhat_read, {STACKS, .is_heap = true}, "totB"},
    [FILE_MEMCHECK] = {memcheck_read, {STACKS, .is_heap = true}, "DB"},
    [FILE_FOLDED] = {folded_read, {STACKS}},
    [FILE_PERF_SCRIPT] = {perf_script_read, {STACKS}},
};
