#include "baselines.h"

#include "callsift/base/path.h"
#include "callsift/output/save.h"
#include "callsift/read/files.h"
#include "pairs.h"

#include <unistd.h>

static const char ENDING[] = ".out";

bool baselines_locate(Session *session, const char *suite_path, Baselines *baselines)
{
    Arena *arena = &session->arena;
    const char *parent = path_parent(arena, suite_path), *named = session->settings.check.baseline;
    const char *home = path_real(arena, parent);
    if (!home)
        return FAIL(&session->error, "cannot find the folder of %s", suite_path);
    *baselines = (Baselines){named ? named : path_tidy(arena, path_join(arena, parent, "baseline")),
                             path_base(suite_path), home, home};
    for (const char *above = home; !string_equal(above, "/"); above = path_parent(arena, above)) {
        if (access(path_join(arena, above, ".git"), F_OK) == 0) {
            baselines->project = above;
            break;
        }
    }
    return true;
}

const char *benchmark_file(Arena *arena, const char *folder, const char *name)
{
    return path_join(arena, folder, arena_printf(arena, "%s%s", name, ENDING));
}

// A compiler records the path by which it was reached, which may lead through links.
static const char *relate_path(const void *context, Arena *arena, const char *path)
{
    const Baselines *baselines = context;
    const size_t length = strlen(baselines->project);
    const char *const spellings[] = {path_tidy(arena, path), path_real(arena, path)};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (spellings[i] && strncmp(spellings[i], baselines->project, length) == 0 &&
            spellings[i][length] == '/')
            return path_relative(arena, baselines->home, spellings[i]);
    return path;
}

// In a command, nothing says where a path ends.
static const char *relate_words(const void *context, Arena *arena, const char *words)
{
    const Baselines *baselines = context;
    const size_t length = strlen(baselines->home);
    Buffer related = {.arena = arena};
    for (const char *at; length > 1 && (at = strstr(words, baselines->home)); words = at + length) {
        const bool is_whole = at[length] == '\0' || strchr("/ :,", at[length]);
        buffer_add(&related, text_between(words, is_whole ? at : at + length));
        buffer_add_string(&related, is_whole ? "." : "");
    }
    buffer_add_string(&related, words);
    return buffer_text(&related).bytes;
}

void baselines_relate(const Baselines *baselines, LoadOptions *load)
{
    load->renaming.path = relate_path;
    load->renaming.command = relate_words;
    load->renaming.context = baselines;
}

static const char *copy_if_any(Arena *arena, const char *string)
{
    return string ? text_copy(arena, text_trim(text_of(string))) : NULL;
}

BaselineHeading baseline_describe(Session *session, const char *path)
{
    Profile profile;
    Warnings unheard = {0};
    Error ignored;
    struct stat status;
    BaselineHeading heading = {NULL, NULL};
    profile_init(&profile, 0);
    // Even a damaged one names its suite.
    if (path_is_regular(path, &status) &&
        profile_load(&profile, &path, 1, &(LoadOptions){.partial = true}, &unheard, &ignored))
        heading = (BaselineHeading){copy_if_any(&session->arena, profile.origin.suite),
                                    copy_if_any(&session->arena, profile.origin.command)};
    arena_free(&unheard.arena);
    profile_free(&profile);
    return heading;
}

// Git writes "<<<<<<<", our side, perhaps "|||||||" and the common base, "=======", their side, and
// ">>>>>>>". Returns whether there are any such markers.
static bool split_conflicts(Text rest, Writer sides[2])
{
    enum { OURS = 1, THEIRS = 2, BOTH = OURS | THEIRS };
    unsigned takers = BOTH;
    bool has_markers = false;
    while (rest.length > 0) {
        const Text line = text_take_until(&rest, '\n');
        const unsigned before = takers;
        if (text_starts_with(line, "<<<<<<<"))
            takers = OURS;
        else if (takers == OURS && text_starts_with(line, "|||||||"))
            takers = 0;
        else if (takers != BOTH && text_starts_with(line, "======="))
            takers = THEIRS;
        else if (text_starts_with(line, ">>>>>>>"))
            takers = BOTH;
        has_markers |= takers != before;
        for (unsigned side = 0; side < 2 && takers == before; side++) {
            if (takers & 1U << side) {
                write_text(&sides[side], line);
                write_char(&sides[side], '\n');
            }
        }
    }
    return has_markers;
}

StringList baseline_split_conflict(Session *session, const char *path, const char *folder)
{
    Arena arena = {0};
    Writer sides[] = {writer_new(&arena, WRITER_IN_MEMORY), writer_new(&arena, WRITER_IN_MEMORY)};
    StringList paths = {0};
    Text text;
    Error ignored; // it will come up again when the file is loaded
    const bool has_markers =
        file_read_text(&arena, path, &text, &ignored) && split_conflicts(text, sides);
    for (unsigned side = 0; side < COUNT_OF(sides) && has_markers; side++) {
        const char *copy =
            arena_printf(&session->arena, "%s/%s.side%u", folder, path_base(path), side + 1);
        if (writer_save(&sides[side], copy, &ignored))
            VECTOR_PUSH(&session->arena, &paths, copy);
    }
    arena_free(&arena);
    return paths;
}

bool baselines_inherit(Session *session, const Baselines *baselines, const char *owner)
{
    return string_equal(owner, baselines->suite) ||
           access(path_join(&session->arena, baselines->home, owner), F_OK) != 0;
}

bool baseline_suits(Session *session, const Planned *benchmark, const char *profile)
{
    const Settings before = session->settings;
    session->settings = benchmark->settings;
    const bool ok =
        session_load_side(session, NEW, KEEP_CALLS, &(StringList){&profile, 1, 1}) &&
        diff_rehearse(&session->report, &session->settings.diff, &session->profiles[NEW]);
    session->settings = before;
    return ok;
}

LeftOvers baselines_left_over(Session *session, const Baselines *baselines, const Plan *plan)
{
    Arena *arena = &session->arena;
    StringList files = {0};
    LeftOvers left = {0};
    Error ignored;
    path_list_directory(arena, baselines->folder, &files, &ignored);
    for (Id i = 0; i < files.count; i++) {
        const Text file = text_of(files.items[i]);
        if (!text_ends_with(file, ENDING))
            continue;
        const char *name = arena_string(arena, file.bytes, file.length - strlen(ENDING));
        if (plan_find(plan, name))
            continue;
        const BaselineHeading heading =
            baseline_describe(session, benchmark_file(arena, baselines->folder, name));
        if (heading.owner && baselines_inherit(session, baselines, heading.owner))
            VECTOR_PUSH(arena, &left, (LeftOver){name, heading.command});
    }
    return left;
}

// The whole run stays loaded as the old side, while its parts come and go as the new one.
static bool render_part(Session *session, const StringList *paths, MergeHeading heading,
                        Writer *out)
{
    if (!session_load_side(session, NEW, merge_needs(true), paths) ||
        !profile_number_nameless(&session->profiles[NEW], &session->profiles[OLD], &session->error))
        return false;
    merge_write(out, &session->profiles[NEW], &heading);
    return true;
}

static bool render_labels(Session *session, const StringList *paths, MergeHeading heading,
                          Writer *out)
{
    Names labels;
    BenchmarkList parts = {0};
    names_init(&labels, &session->arena);
    if (!pair_list_labels(session, OLD, &labels, &parts))
        return false;
    LoadOptions *load = &session->settings.load;
    load->choice.label_is_whole = heading.has_siblings = true;
    for (Id i = 0; i < parts.count; i++) {
        load->choice.label = heading.label = parts.items[i].name;
        heading.part = load->choice.part.given ? load->choice.part : (Optional){true, i + 1};
        heading.is_sequel = i > 0;
        if (!render_part(session, paths, heading, out))
            return false;
    }
    return true;
}

bool baseline_render(Session *session, const Baselines *baselines, const Planned *benchmark,
                     const char *profile, Writer *out, const char **total)
{
    const Settings before = session->settings, *own = &benchmark->settings;
    const StringList paths = {&profile, 1, 1};
    const Profile *whole = &session->profiles[OLD];
    // What no gate would take must not become its baseline.
    if (!baseline_suits(session, benchmark, profile))
        return false;
    session->settings = *own;
    bool ok = session_load_side(session, OLD, KEEP_LABELS | KEEP_CALLS, &paths);
    if (ok) {
        const MergeHeading heading = {baselines->suite, own->part, whole->origin.command,
                                      own->load.choice.part, own->load.choice.thread};
        *total = arena_printf(&session->arena, "%s %s", number_grouped(event_total(whole, 0)).text,
                              event_name(whole, 0));
        const bool has_labels =
            own->diff.by == BY_PART || (!own->part && profile_has_labels(whole));
        ok = (has_labels ? render_labels : render_part)(session, &paths, heading, out);
    }
    session->settings = before;
    return ok;
}
