#include "pairs.h"

#include "callsift/base/path.h"
#include "callsift/query/gate.h"

bool pair_load(Session *session, const StringList paths[SIDES])
{
    const DiffOptions *options = &session->settings.diff;
    const Style *style = &session->report.style;
    return session_load_sides(
        session,
        (const unsigned[]){diff_needs(options, style, OLD), diff_needs(options, style, NEW)},
        paths);
}

static const Profile *profile_if_any(const Session *session, const StringList paths[SIDES],
                                     int side)
{
    return paths[side].count > 0 ? &session->profiles[side] : NULL;
}

// One that a side lacks is only listed, but a damaged file must not go unnoticed.
static void add_benchmark(Session *session, Suite *suite, const BenchmarkFiles *files)
{
    if (pair_load(session, files->paths))
        suite_add(suite, files->name, NULL, profile_if_any(session, files->paths, OLD),
                  profile_if_any(session, files->paths, NEW));
    else
        suite_add_error(suite, files->name);
}

// ---- --by=part reads the runs once to learn their labels, and then the files of each label

static int earlier_first(const void *context, Id a, Id b)
{
    const LabelFile *files = context;
    return COMPARE(files[a].number, files[b].number);
}

bool pair_list_labels(Session *session, int side, Names *labels, BenchmarkList *parts)
{
    Arena *arena = &session->arena;
    const Profile *profile = &session->profiles[side];
    const Id *order =
        ids_sorted(arena, profile->label_files.count, earlier_first, profile->label_files.items);
    KEY_TABLE(LabelFile) seen = {0};
    for (Id i = 0; i < profile->label_files.count; i++) {
        const LabelFile *file = &profile->label_files.items[order[i]];
        const uint32_t known = seen.count;
        if (KEY_TABLE_ADD(arena, &seen, (&(LabelFile){0, file->label, file->path})) < known)
            continue;
        const char *path = text_copy(arena, names_text(&profile->names, file->path));
        struct stat status;
        if (file->label <= NAME_UNKNOWN)
            return FAIL(&session->error,
                        "%s has no labelled dumps, which --by=part compares; merge keeps none",
                        path);
        if (!path_is_regular(path, &status))
            return FAIL(&session->error,
                        "%s: --by=part reads its input more than once, so that must be a file",
                        path);
        const NameId label = names_add(labels, names_text(&profile->names, file->label));
        BenchmarkFiles *part = VECTOR_REACH(arena, parts, label - NAME_UNKNOWN - 1,
                                            (BenchmarkFiles){names_string(labels, label)});
        VECTOR_PUSH(arena, &part->paths[side], path);
    }
    return true;
}

static bool find_labels(Session *session, const StringList paths[SIDES], BenchmarkList *parts)
{
    DiffOptions options = session->settings.diff;
    options.chose_portion = session->settings.part || session->settings.load.thread.given;
    Names labels;
    names_init(&labels, &session->arena);
    return session_load_sides(session, (const unsigned[]){KEEP_LABELS, KEEP_LABELS}, paths) &&
           diff_admit(&session->report, &options, &session->profiles[OLD],
                      &session->profiles[NEW]) &&
           pair_list_labels(session, OLD, &labels, parts) &&
           pair_list_labels(session, NEW, &labels, parts);
}

bool pair_add_parts(Session *session, Suite *suite, const char *run, const StringList paths[SIDES])
{
    BenchmarkList parts = {0};
    if (!find_labels(session, paths, &parts))
        return false;
    LoadOptions *load = &session->settings.load;
    const LoadOptions whole = *load;
    bool has_new_part = false;
    for (Id i = 0; i < parts.count; i++) {
        const BenchmarkFiles *part = &parts.items[i];
        const char *name =
            run ? arena_printf(&session->arena, "%s: %s", run, part->name) : part->name;
        has_new_part |= part->paths[OLD].count == 0;
        load->label = part->name;
        load->label_is_whole = load->has_whole_runs = true;
        const Profile *old = profile_if_any(session, part->paths, OLD),
                      *new = profile_if_any(session, part->paths, NEW);
        if (!pair_load(session, part->paths))
            suite_add_error(suite, name);
        // Under --toggle-collect, the dump at the program's end is empty.
        else if ((old && profile_has_cost(old)) || (new &&profile_has_cost(new)))
            suite_add(suite, name, part->name, old, new);
    }
    *load = whole;
    if (has_new_part && run && session->settings.guards_whole_run) {
        const DiffOptions by_part = session->settings.diff;
        session->settings.diff = (DiffOptions){.fail_total = by_part.fail_total,
                                               .noise = by_part.noise,
                                               .accepts_unsound = by_part.accepts_unsound,
                                               .chose_portion = by_part.chose_portion};
        add_benchmark(session, suite, &(BenchmarkFiles){run, {paths[OLD], paths[NEW]}});
        session->settings.diff = by_part;
    }
    return true;
}

void pair_add(Session *session, Suite *suite, const Settings *settings, const BenchmarkFiles *files)
{
    const Settings before = session->settings;
    session->settings = *settings;
    if (settings->diff.by != BY_PART || files->paths[OLD].count == 0 ||
        files->paths[NEW].count == 0)
        add_benchmark(session, suite, files);
    else if (!pair_add_parts(session, suite, files->name, files->paths))
        suite_add_error(suite, files->name);
    session->settings = before;
}
