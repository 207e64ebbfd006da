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

// Where some lines were replaced by as many, each is the one in its place.
static void follow_lines(Arena *arena, FileEdit *edit)
{
    const PatchLine *lines = edit->changes.lines.items;
    const uint32_t count = edit->changes.lines.count;
    for (Id old = 0; old <= edit->texts[OLD].lines.count; old++)
        VECTOR_PUSH(arena, &edit->new_lines, count == 0 ? old : 0);
    for (Id first = 0, end = 1; first < count; first = end++) {
        uint32_t removed = lines[first].mark == PATCH_REMOVED;
        for (; removed > 0 && end < count && patch_line_is_changed(&lines[end]); end++)
            removed += lines[end].mark == PATCH_REMOVED;
        const uint32_t followed =
            2 * removed == end - first ? removed : lines[first].mark == PATCH_KEPT;
        for (Id i = 0; i < followed; i++)
            *id_list_slot(arena, &edit->new_lines, lines[first].numbers[OLD] + i) =
                lines[first].numbers[NEW] + i;
    }
}

// Both exit with 1 if the files differ. A line that is only indented anew is as it was.
static bool run_diff(Arena *arena, const char *old, const char *new, FileEdit *edit)
{
    const char *const *const commands[] = {
        (const char *const[]){"diff", "-a", "-w", WHOLE_FILES, "--", old, new, NULL},
        (const char *const[]){"git", "diff", "--no-index", "--no-ext-diff", "--no-textconv",
                              "--no-color", "-a", "-w", WHOLE_FILES, "--", old, new, NULL}};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        Buffer output = {.arena = arena};
        Patch patch = {0};
        const int status = child_read(commands[i], &output, NULL);
        if ((status != 0 && status != 1) ||
            !patch_parse(arena, commands[i][0], buffer_text(&output), &patch, &(Error){""}))
            continue;
        if (patch.count > 0)
            edit->changes = patch.items[0];
        follow_lines(arena, edit);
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

NameId edits_find_successor(const Edits *edits, Text old)
{
    const Profile *profile = edits->sources[NEW].profile;
    const Build *build = profile->build;
    if (profile_source_hash(profile, old))
        return names_find(&profile->names, old);
    for (unsigned components = 1; build; components++) {
        NameId found = NAME_EMPTY;
        uint32_t count = 0;
        for (Id i = 0; i < build->sources.count; i++) {
            const Text other = names_text(&profile->names, build->sources.items[i]);
            if (text_equal(path_tail(other, components), path_tail(old, components))) {
                found = build->sources.items[i];
                count++;
            }
        }
        if (count <= 1 || path_tail(old, components).length == old.length)
            return count == 1 ? found : NAME_EMPTY;
    }
    return NAME_EMPTY;
}

bool edits_add_all(Edits *edits, Patch *patch)
{
    const Profile *old = edits->sources[OLD].profile, *new = edits->sources[NEW].profile;
    bool has_any = false, is_whole = true;
    for (Id i = 0; old->build && i < old->build->sources.count; i++) {
        const char *before = profile_string(old, old->build->sources.items[i]);
        const NameId successor = edits_find_successor(edits, text_of(before));
        if (successor == NAME_EMPTY)
            continue;
        const char *after = profile_string(new, successor);
        FileEdit edit = edits_of_file(edits, before, after);
        edit.changes.paths[OLD] = before;
        edit.changes.paths[NEW] = after;
        if (edit.changes.lines.count > 0)
            VECTOR_PUSH(edits->sources[NEW].arena, patch, edit.changes);
        has_any = true;
        is_whole &= edit.is_known;
    }
    return has_any && is_whole;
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
