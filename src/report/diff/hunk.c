// The few lines of a diff that stand under a cause.
#include "callsift/base/path.h"
#include "callsift/output/escape.h"
#include "diff.h"

#include <unistd.h>

enum { MOST_OF_EACH_SIGN = 4, LONGEST_LINE = 120, TAB_STOP = 4 };

static uint32_t number_of(EditSite edit)
{
    return edit.file->lines.items[edit.line].numbers[NEW];
}

const char *edit_describe(Arena *arena, EditSite edit)
{
    return arena_printf(arena, "%s:%u", path_base(edit.file->paths[NEW]), number_of(edit));
}

const char *hunk_address(Arena *arena, const EditOptions *options, EditSite edit)
{
    if (!options->address)
        return NULL;
    const char *path = edit.file->paths[NEW];
    path = path_tidy(arena, path[0] == '/' ? path : path_join(arena, options->start, path));
    Text rest = text_of(path_relative(arena, options->project, path));
    // A submodule's files have another address.
    const char *inner = path_project(arena, path_parent(arena, path));
    if (text_starts_with(rest, "../") || (!string_equal(inner, options->project) &&
                                          access(path_join(arena, inner, ".git"), F_OK) == 0 &&
                                          path_is_within(inner, options->project)))
        return NULL;
    Buffer address = {.arena = arena};
    buffer_add_string(&address, options->address);
    for (; rest.length > 0; rest = text_from(rest, 1))
        buffer_add_string(&address, strchr("%#", rest.bytes[0])
                                        ? arena_printf(arena, "%%%02X", rest.bytes[0])
                                        : arena_string(arena, rest.bytes, 1));
    return arena_printf(arena, "%s#L%u", buffer_text(&address).bytes, number_of(edit));
}

static Text without_tabs(Arena *arena, Text line)
{
    Buffer spaced = {.arena = arena};
    for (size_t i = 0; i < line.length && spaced.length < (size_t)TAB_STOP * LONGEST_LINE; i++) {
        const bool is_tab = line.bytes[i] == '\t';
        buffer_add(&spaced, is_tab ? (Text){"    ", TAB_STOP - spaced.length % TAB_STOP}
                                   : (Text){line.bytes + i, 1});
    }
    return text_trim_end(text_printable(arena, buffer_text(&spaced)));
}

// Of a run of changed lines, those of each sign that lie nearest to the edit's. A line that was
// kept stands before them and after them, unless some were left out there.
static IdList choose_lines(Arena *arena, EditSite edit)
{
    const PatchLine *lines = edit.file->lines.items;
    Id first = edit.line, end = edit.line;
    while (patch_line_is_changed(&lines[first - 1]))
        first--;
    while (end < edit.file->lines.count && patch_line_is_changed(&lines[end]))
        end++;
    Id added = first;
    while (added < end && lines[added].mark == PATCH_REMOVED)
        added++;
    const Id starts[] = {first, added}, ends[] = {added, end};
    const Id offset = edit.line - (edit.line < added ? first : added);
    IdList chosen = {0};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        const uint32_t count = ends[i] - starts[i], shown = MIN(count, (uint32_t)MOST_OF_EACH_SIGN);
        const Id from = starts[i] + MIN(offset - (offset > 0), count - shown);
        if (i == 0 && offset <= 1 && lines[first - 1].mark == PATCH_KEPT)
            VECTOR_PUSH(arena, &chosen, first - 1);
        for (Id id = from; id < from + shown; id++)
            VECTOR_PUSH(arena, &chosen, id);
    }
    ASSUME(chosen.items);
    if (VECTOR_LAST(&chosen) + 1 == end && end < edit.file->lines.count &&
        lines[end].mark == PATCH_KEPT)
        VECTOR_PUSH(arena, &chosen, end);
    return chosen;
}

StringList hunk_excerpt(Arena *arena, EditSite edit)
{
    const IdList chosen = choose_lines(arena, edit);
    const PatchLine *lines = edit.file->lines.items;
    Text *texts = ARENA_NEW(arena, Text, chosen.count);
    size_t indent = SIZE_MAX;
    for (Id i = 0; i < chosen.count; i++) {
        texts[i] = without_tabs(arena, lines[chosen.items[i]].text);
        if (texts[i].length > 0)
            indent = MIN(indent, texts[i].length - text_trim(texts[i]).length);
    }
    const int width = number_unsigned(lines[VECTOR_LAST(&chosen)].numbers[NEW]).length;
    StringList excerpt = {0};
    for (Id i = 0; i < chosen.count; i++) {
        const PatchLine *line = &lines[chosen.items[i]];
        if (texts[i].length == 0)
            continue;
        const Text text = text_head(text_from(texts[i], indent), LONGEST_LINE);
        VECTOR_PUSH(arena, &excerpt,
                    arena_printf(
                        arena, "%c %*s | %.*s", line->mark, width,
                        line->mark == PATCH_REMOVED ? "" : number_unsigned(line->numbers[NEW]).text,
                        (int)text.length, text.bytes));
    }
    return excerpt;
}
