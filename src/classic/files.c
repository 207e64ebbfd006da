// Which source files the report annotates.
#include "callsift/base/path.h"
#include "classic.h"

static const char *absolute(Arena *arena, const char *directory, const char *path)
{
    return path_tidy(
        arena, path[0] == '/' || !directory ? path : arena_printf(arena, "%s/%s", directory, path));
}

static bool find_source(const Classic *classic, NameId file, SourceFile *source)
{
    const Report *report = classic->report;
    const char *name = names_string(classic->rows.strings, file);
    if (source_find(report->arena, &report->common->search, name, source))
        return true;
    // A --path-map speaks of the name before the working directory was cut from it.
    const char *directory = report->common->search.path_maps.count > 0 && name[0] != '/'
                                ? path_working_directory(report->arena)
                                : NULL;
    return directory && source_find(report->arena, &report->common->search,
                                    arena_printf(report->arena, "%s/%s", directory, name), source);
}

// The profile's name for a file that the user named, however the path is spelled.
static NameId identify(const Classic *classic, const IdList *files, const char *typed,
                       const SourceFile *source)
{
    Arena *arena = classic->report->arena;
    const char *directory = path_working_directory(arena);
    const char *wanted = absolute(arena, directory, typed);
    NameId alike = ID_NONE;
    for (Id i = 0; i < files->count; i++) {
        const char *name = names_string(classic->rows.strings, files->items[i]);
        SourceFile found;
        if (string_equal(name, typed))
            return files->items[i];
        if (alike != ID_NONE || !string_equal(path_base(name), path_base(typed)))
            continue;
        if (string_equal(absolute(arena, directory, name), wanted) ||
            (find_source(classic, files->items[i], &found) &&
             same_file(&found.status, &source->status)))
            alike = files->items[i];
    }
    return alike;
}

static IdList files_with_code(const Classic *classic)
{
    Arena *arena = classic->report->arena;
    bool *seen = ARENA_NEW(arena, bool, names_count(classic->rows.strings));
    IdList files = {0};
    for (RowId row = 0; row < classic->rows.names.count; row++) {
        const NameId file = classic->rows.names.items[row].file;
        if (classic->rows.details.items[row].has_body && !seen[file])
            VECTOR_PUSH(arena, &files, file);
        seen[file] |= classic->rows.details.items[row].has_body;
    }
    return files;
}

bool classic_choose_user_files(Classic *classic)
{
    const Report *report = classic->report;
    const StringList *sources = &classic->options->sources;
    if (sources->count == 0)
        return true;
    const IdList files = files_with_code(classic);
    for (Id i = 0; i < sources->count; i++) {
        ChosenFile chosen = {.typed = sources->items[i]};
        if (!source_find(report->arena, &report->common->search, chosen.typed, &chosen.source))
            return FAIL(report->error, "%s: no such profile or source file%s", chosen.typed,
                        report->common->search.directories.count > 0 ? ", here or under -I" : "");
        chosen.file = identify(classic, &files, chosen.typed, &chosen.source);
        bool repeated = false;
        for (Id k = 0; k < classic->chosen.count; k++)
            repeated |= chosen.file != ID_NONE
                            ? classic->chosen.items[k].file == chosen.file
                            : string_equal(classic->chosen.items[k].typed, chosen.typed);
        if (!repeated)
            VECTOR_PUSH(report->arena, &classic->chosen, chosen);
    }
    return true;
}

static int by_name(const void *context, Id a, Id b)
{
    return names_compare(context, a, b);
}

IdList classic_choose_printed_files(Classic *classic)
{
    Arena *arena = classic->report->arena;
    bool *seen = ARENA_NEW(arena, bool, names_count(classic->rows.strings));
    seen[NAME_UNKNOWN] = true;
    for (Id i = 0; i < classic->chosen.count; i++)
        if (classic->chosen.items[i].file != ID_NONE)
            seen[classic->chosen.items[i].file] = true;

    IdList missing = {0};
    for (Id i = 0; i < classic->printed_files.count; i++) {
        ChosenFile chosen = {.file = classic->printed_files.items[i]};
        if (seen[chosen.file])
            continue;
        seen[chosen.file] = true;
        if (find_source(classic, chosen.file, &chosen.source))
            VECTOR_PUSH(arena, &classic->chosen, chosen);
        else
            VECTOR_PUSH(arena, &missing, chosen.file);
    }
    ids_sort(arena, missing.items, missing.count, by_name, classic->rows.strings);
    return missing;
}
