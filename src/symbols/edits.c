#include "callsift/symbols/edits.h"

#include "callsift/base/child.h"
#include "callsift/base/path.h"

#include <unistd.h>

Edits *edits_open(Arena *arena, const SourceSearch *search, const Profile *const profiles[SIDES])
{
    Edits *edits = ARENA_NEW(arena, Edits, 1);
    for (int s = 0; s < SIDES; s++)
        edits->sources[s] = (SourceCache){arena, search, profiles[s]};
    names_init(&edits->pairs, arena);
    return edits;
}

typedef struct {
    Arena *arena;
    FileEdit *edit;
    uint64_t new; // the line that the next old one becomes, if it is as it was
} Hunks;

static void keep_lines_before(Hunks *hunks, uint64_t old)
{
    IdList *lines = &hunks->edit->new_lines;
    while (lines->count < MIN(old, (uint64_t)hunks->edit->texts[OLD].lines.count + 1))
        VECTOR_PUSH(hunks->arena, lines, (Id)hunks->new ++);
}

// "7,6" is six lines from 7 on, "7" is one, and "7,0" is none, after line 7.
static bool take_range(Text *rest, uint64_t *first, uint64_t *count)
{
    *count = 1;
    if (!text_take_decimal(rest, first) ||
        (text_take_prefix(rest, ",") && !text_take_decimal(rest, count)))
        return false;
    *first += *count == 0;
    return true;
}

// "@@ -7,6 +7 @@"
static void read_hunk(void *context, Text line)
{
    Hunks *hunks = context;
    uint64_t first[SIDES], count[SIDES];
    if (!text_take_prefix(&line, "@@ -") || !take_range(&line, &first[OLD], &count[OLD]) ||
        !text_take_prefix(&line, " +") || !take_range(&line, &first[NEW], &count[NEW]))
        return;
    IdList *lines = &hunks->edit->new_lines;
    keep_lines_before(hunks, first[OLD]);
    keep_lines_before(hunks, first[OLD] + count[OLD]);
    for (uint64_t old = first[OLD]; old < lines->count && count[OLD] != count[NEW]; old++)
        lines->items[old] = 0;
    hunks->new = first[NEW] + count[NEW];
}

// Both exit with 1 if the files differ. A line that is only indented anew is as it was.
static bool run_diff(Arena *arena, const char *old, const char *new, FileEdit *edit)
{
    const char *const *const commands[] = {
        (const char *const[]){"diff", "-a", "-w", "-U0", "--", old, new, NULL},
        (const char *const[]){"git", "diff", "--no-index", "--no-ext-diff", "--no-textconv",
                              "--no-color", "--inter-hunk-context=0", "-a", "-w", "-U0", "--", old,
                              new, NULL}};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        Hunks hunks = {arena, edit};
        edit->new_lines.count = 0;
        const int status = child_ask(commands[i], text_of(""), read_hunk, &hunks);
        keep_lines_before(&hunks, UINT64_MAX);
        if (status == 0 || status == 1)
            return true;
    }
    return false;
}

static bool find_built_text(Edits *edits, int side, const char *file, SourceText *text)
{
    return profile_source_hash(edits->sources[side].profile, text_of(file)) &&
           source_cache_get(&edits->sources[side], file, text, &(Error){""}) && text->is_built;
}

static FileEdit compare_texts(Edits *edits, const char *old, const char *new)
{
    Arena *arena = edits->sources[NEW].arena;
    FileEdit edit = {false};
    if (!find_built_text(edits, OLD, old, &edit.texts[OLD]) ||
        !find_built_text(edits, NEW, new, &edit.texts[NEW]))
        return edit;
    const char *paths[SIDES];
    for (int s = 0; s < SIDES; s++)
        paths[s] = file_write_temporary(arena, path_temporary_folder(), edit.texts[s].bytes);
    edit.is_known = paths[OLD] && paths[NEW] && run_diff(arena, paths[OLD], paths[NEW], &edit);
    for (int s = 0; s < SIDES; s++)
        if (paths[s])
            (void)unlink(paths[s]);
    return edit;
}

FileEdit edits_of_file(Edits *edits, const char *old, const char *new)
{
    const Sha1 *before = profile_source_hash(edits->sources[OLD].profile, text_of(old)),
               *after = profile_source_hash(edits->sources[NEW].profile, text_of(new));
    if (!before || !after || sha1_equal(before, after))
        return (FileEdit){before && after, before && after};
    char key[2 * SHA1_DIGITS];
    memcpy(key, before->hex, SHA1_DIGITS);
    memcpy(key + SHA1_DIGITS, after->hex, SHA1_DIGITS);
    const Id id = names_add(&edits->pairs, (Text){key, sizeof key}) - (NAME_UNKNOWN + 1);
    if (id == edits->files.count) {
        const FileEdit edit = compare_texts(edits, old, new);
        VECTOR_PUSH(edits->sources[NEW].arena, &edits->files, edit);
    }
    return edits->files.items[id];
}

uint64_t edit_follow_line(const FileEdit *edit, uint64_t old)
{
    if (edit->is_same)
        return old;
    return old < edit->new_lines.count ? edit->new_lines.items[old] : 0;
}

static bool has_line(const SourceText *text, uint64_t line)
{
    return line > 0 && line <= text->lines.count;
}

bool edit_lines_are_equal(const FileEdit *edit, uint64_t old, uint64_t new)
{
    return has_line(&edit->texts[OLD], old) && has_line(&edit->texts[NEW], new) &&
           text_equal(text_trim(edit->texts[OLD].lines.items[old - 1]),
                      text_trim(edit->texts[NEW].lines.items[new - 1]));
}

const char *edits_old_text(Arena *arena, Edits *edits, const char *file, uint64_t line)
{
    SourceText text;
    return find_built_text(edits, OLD, file, &text) && has_line(&text, line)
               ? text_copy(arena, text.lines.items[line - 1])
               : NULL;
}
