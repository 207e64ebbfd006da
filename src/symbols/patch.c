#include "callsift/symbols/patch.h"

#include "callsift/base/path.h"

typedef struct {
    Arena *arena;
    const char *name;
    Text rest;
    uint32_t line;
    Error *error;
} Parser;

static Text take_line(Parser *parser)
{
    Text line = text_take_until(&parser->rest, '\n');
    line.length -= text_ends_with(line, "\r");
    parser->line++;
    return line;
}

static bool fail_here(const Parser *parser, const char *message)
{
    return FAIL(parser->error, "%s:%u: %s", parser->name, parser->line, message);
}

// ---- Paths

// Takes what follows a backslash.
static char take_escape(Text *rest)
{
    static const char LETTERS[] = "abfnrtv", BYTES[] = "\a\b\f\n\r\t\v";
    unsigned value = 0, digits = 0;
    for (; digits < MIN(rest->length, 3) && is_digit(rest->bytes[digits]); digits++)
        value = value * 8 + (unsigned)(rest->bytes[digits] - '0');
    const char first = rest->bytes[0], *letter = first ? strchr(LETTERS, first) : NULL;
    *rest = text_from(*rest, MAX(digits, 1));
    if (digits > 0)
        return (char)value;
    return *(letter ? &BYTES[letter - LETTERS] : &first);
}

// A path with unusual bytes is quoted as in C. A tab and a date may follow it.
static Text parse_path(Arena *arena, Text rest)
{
    if (!text_take_prefix(&rest, "\""))
        return text_take_until(&rest, '\t');
    Buffer path = {.arena = arena};
    while (rest.length > 0 && rest.bytes[0] != '"') {
        char byte = rest.bytes[0];
        rest = text_from(rest, 1);
        if (byte == '\\' && rest.length > 0)
            byte = take_escape(&rest);
        buffer_add(&path, (Text){&byte, 1});
    }
    return buffer_text(&path);
}

// Whether the paths differ in just one folder, as /tmp/v1/a.c and /tmp/v2/a.c do. The tails then
// start after that.
static bool differ_in_one_folder(Text tails[SIDES])
{
    Text rests[SIDES] = {tails[OLD], tails[NEW]};
    while (rests[OLD].length > 0 &&
           text_equal(text_take_until(&rests[OLD], '/'), text_take_until(&rests[NEW], '/')))
        continue;
    if (rests[OLD].length == 0 || !text_equal(rests[OLD], rests[NEW]))
        return false;
    tails[OLD] = tails[NEW] = rests[OLD];
    return true;
}

// A first folder that differs, as a/ and b/ or old/ and new/ do, only names the side.
static PatchFile name_file(Arena *arena, Text old, Text new)
{
    Text paths[SIDES] = {parse_path(arena, old), parse_path(arena, new)}, tails[SIDES],
         firsts[SIDES];
    for (int s = 0; s < SIDES; s++) {
        tails[s] = paths[s];
        firsts[s] = text_take_until(&tails[s], '/');
    }
    const bool names_side = !text_equal(firsts[OLD], firsts[NEW]) || differ_in_one_folder(tails);
    PatchFile file = {{NULL, NULL}};
    for (int s = 0; s < SIDES; s++) {
        const int own = text_is(paths[s], "/dev/null") ? !s : s;
        const Text path = names_side && tails[own].length > 0 ? tails[own] : paths[own];
        file.paths[s] = path_tidy(arena, text_copy(arena, path));
    }
    return file;
}

static Text without_way_up(Arena *arena, const char *path)
{
    Text rest = text_of(path_tidy(arena, path));
    while (text_take_prefix(&rest, "../"))
        continue;
    return rest;
}

bool patch_path_fits(Arena *arena, const char *in_patch, const char *in_profile)
{
    if (!string_equal(path_base(in_patch), path_base(in_profile)))
        return false;
    const Text a = without_way_up(arena, in_patch), b = without_way_up(arena, in_profile);
    return path_has_tail(a, b) || path_has_tail(b, a);
}

// ---- Hunks

// "7,6" is six lines from 7 on, "7" is one, and "7,0" is none, after line 7.
static bool take_range(Text *rest, uint32_t *first, uint64_t *count)
{
    uint64_t number;
    *count = 1;
    if (!text_take_decimal(rest, &number) ||
        (text_take_prefix(rest, ",") && !text_take_decimal(rest, count)))
        return false;
    *first = (uint32_t)number + (*count == 0);
    return number < INT32_MAX && *count < INT32_MAX;
}

// `header` is "@@ -7,6 +7 @@ int main(void)".
static bool read_hunk(Parser *parser, Text header, PatchFile *file)
{
    PatchLine line = {PATCH_HEADING};
    uint64_t left[SIDES];
    if (!text_take_prefix(&header, "@@ -") ||
        !take_range(&header, &line.numbers[OLD], &left[OLD]) || !text_take_prefix(&header, " +") ||
        !take_range(&header, &line.numbers[NEW], &left[NEW]) || !text_take_prefix(&header, " @@"))
        return fail_here(parser, "not a hunk of a unified diff; make one with git diff or diff -u");
    if (file->lines.count > 0 && line.numbers[NEW] < VECTOR_LAST(&file->lines).numbers[NEW])
        return fail_here(parser, "this hunk starts before the last one ended");
    line.text = text_trim(header);
    VECTOR_PUSH(parser->arena, &file->lines, line);
    while (left[OLD] + left[NEW] > 0) {
        if (parser->rest.length == 0)
            return fail_here(parser, "the diff is cut off inside a hunk");
        const Text text = take_line(parser);
        // An editor may have taken the blank off an empty line.
        line.mark = *(text.length > 0 ? text.bytes : " ");
        line.text = text_from(text, text.length > 0);
        const bool is_on[SIDES] = {line.mark != PATCH_ADDED, line.mark != PATCH_REMOVED};
        if (line.mark == '\\') // "\ No newline at end of file"
            continue;
        if ((line.mark != PATCH_KEPT && !patch_line_is_changed(&line)) || left[OLD] < is_on[OLD] ||
            left[NEW] < is_on[NEW])
            return fail_here(parser, "the hunk does not have the lines that its header counts");
        VECTOR_PUSH(parser->arena, &file->lines, line);
        for (int s = 0; s < SIDES; s++) {
            left[s] -= is_on[s];
            line.numbers[s] += is_on[s];
        }
    }
    return true;
}

// ---- Files

static bool read_file(Parser *parser, Text old, Names *seen, Patch *patch)
{
    PatchFile file = name_file(parser->arena, old, text_from(take_line(parser), strlen("+++ ")));
    const uint32_t known = names_count(seen);
    while (text_starts_with(parser->rest, "@@"))
        if (!read_hunk(parser, take_line(parser), &file))
            return false;
    // git shows a file that turns into a link as gone, and then as new.
    if (!text_starts_with(old, "/dev/null") && names_add(seen, text_of(file.paths[NEW])) < known)
        return FAIL(parser->error,
                    "%s changes %s twice; make one diff of all commits, as in git diff OLD NEW",
                    parser->name, file.paths[NEW]);
    VECTOR_PUSH(parser->arena, patch, file);
    return true;
}

// `names` is "a/x and b/x differ".
static void add_binary_file(Arena *arena, Text names, Patch *patch)
{
    const char *between = text_find(names, " and ");
    if (!between || !text_ends_with(names, " differ"))
        return;
    const char *end = text_end(names) - strlen(" differ");
    VECTOR_PUSH(arena, patch,
                name_file(arena, text_between(names.bytes, between),
                          text_between(MIN(between + strlen(" and "), end), end)));
}

// A file that was only renamed has no hunks, and no lines that name its sides.
static void add_renamed_file(Parser *parser, Text old, Patch *patch)
{
    const Text paths[SIDES] = {old, text_from(take_line(parser), strlen("rename to "))};
    PatchFile file = {{NULL, NULL}};
    for (int s = 0; s < SIDES; s++)
        file.paths[s] = text_copy(parser->arena, parse_path(parser->arena, paths[s]));
    if (!text_starts_with(parser->rest, "index "))
        VECTOR_PUSH(parser->arena, patch, file);
}

bool patch_parse(Arena *arena, const char *name, Text text, Patch *patch, Error *error)
{
    static const char *const OTHER_CHANGES[] = {"diff --git ", "Only in ", "Submodule "};
    Parser parser = {arena, name, text, 0, error};
    const uint32_t known = patch->count;
    bool is_diff = text.length == 0;
    Names seen;
    names_init(&seen, arena);
    while (parser.rest.length > 0) {
        Text line = take_line(&parser);
        is_diff |= text_starts_with_any(line, OTHER_CHANGES, COUNT_OF(OTHER_CHANGES));
        if (text_take_prefix(&line, "Binary files "))
            add_binary_file(arena, line, patch);
        else if (text_take_prefix(&line, "rename from ") &&
                 text_starts_with(parser.rest, "rename to "))
            add_renamed_file(&parser, line, patch);
        else if (text_starts_with(line, "@@ -"))
            return fail_here(&parser, "this hunk follows neither a file's name nor a whole hunk");
        else if (text_take_prefix(&line, "--- ") && text_starts_with(parser.rest, "+++ ") &&
                 !read_file(&parser, line, &seen, patch))
            return false;
    }
    return is_diff || patch->count > known ||
           FAIL(error, "%s: not a unified diff; make one with git diff --no-color or diff -u",
                name);
}
