#include "baselines.h"

#include "callsift/base/path.h"
#include "callsift/output/save.h"
#include "callsift/read/files.h"

#include <unistd.h>

static const char ENDING[] = ".out";

bool baselines_locate(const Report *report, const char *suite_path, const char *named,
                      BaselineFolder *baselines)
{
    Arena *arena = report->arena;
    const char *parent = path_parent(arena, suite_path);
    const char *real = path_real(arena, parent);
    if (!real)
        return FAIL(report->error, "cannot find the folder of %s", suite_path);
    *baselines =
        (BaselineFolder){named ? named : path_tidy(arena, path_join(arena, parent, "baseline")),
                         path_base(suite_path),
                         {real, path_project(arena, real)}};
    return true;
}

const char *benchmark_file(Arena *arena, const char *folder, const char *name)
{
    return path_join(arena, folder, arena_printf(arena, "%s%s", name, ENDING));
}

static const char *copy_if_any(Arena *arena, const char *string)
{
    return string ? text_copy(arena, text_trim(text_of(string))) : NULL;
}

BaselineHeading baseline_describe(Arena *arena, const char *path)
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
        heading = (BaselineHeading){copy_if_any(arena, profile.origin.suite),
                                    copy_if_any(arena, profile.origin.command)};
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

StringList baseline_split_conflict(Arena *arena, const char *path, const char *folder)
{
    Arena scratch = {0};
    Writer sides[] = {writer_new(&scratch, WRITER_IN_MEMORY),
                      writer_new(&scratch, WRITER_IN_MEMORY)};
    StringList paths = {0};
    Text text;
    Error ignored; // it will come up again when the file is loaded
    const bool has_markers =
        file_read_text(&scratch, path, &text, &ignored) && split_conflicts(text, sides);
    for (unsigned side = 0; side < COUNT_OF(sides) && has_markers; side++) {
        const char *copy = arena_printf(arena, "%s/%s.side%u", folder, path_base(path), side + 1);
        if (writer_save(&sides[side], copy, &ignored))
            VECTOR_PUSH(arena, &paths, copy);
    }
    arena_free(&scratch);
    return paths;
}

bool baselines_belong_to_suite(Arena *arena, const BaselineFolder *baselines, const char *owner)
{
    return string_equal(owner, baselines->suite) ||
           access(path_join(arena, baselines->tree.suite_folder, owner), F_OK) != 0;
}

bool benchmark_can_judge(const SuiteRun *run, const Planned *benchmark, const char *profile)
{
    const BenchmarkOptions *options = &benchmark->options;
    Report report = *run->report;
    report.common = options->common;
    return pair_load_side(run, NEW,
                          source_of_paths(options->sources[NEW], (StringList){&profile, 1, 1}),
                          KEEP_CALLS) &&
           diff_rehearse(&report, &options->diff, &run->profiles[NEW]);
}

const Planned *plan_find(const Plan *plan, const char *name)
{
    for (Id i = 0; i < plan->benchmarks.count; i++)
        if (string_equal(plan->benchmarks.items[i].name, name))
            return &plan->benchmarks.items[i];
    return NULL;
}

LeftOvers baselines_left_over(Arena *arena, const BaselineFolder *baselines, const Plan *plan)
{
    StringList files = {0};
    LeftOvers left = {0};
    Error ignored;
    path_list_directory(arena, baselines->path, &files, &ignored);
    for (Id i = 0; i < files.count; i++) {
        const Text file = text_of(files.items[i]);
        if (!text_ends_with(file, ENDING))
            continue;
        const char *name = arena_string(arena, file.bytes, file.length - strlen(ENDING));
        if (plan_find(plan, name))
            continue;
        const BaselineHeading heading =
            baseline_describe(arena, benchmark_file(arena, baselines->path, name));
        if (heading.owner && baselines_belong_to_suite(arena, baselines, heading.owner))
            VECTOR_PUSH(arena, &left, (LeftOver){name, heading.command});
    }
    return left;
}

// The whole run stays loaded as the old side, while its parts come and go as the new one.
static bool render_part(const SuiteRun *run, Source source, MergeHeading heading, Writer *out)
{
    Profile *part = &run->profiles[NEW];
    const bool has_all_frames = source.least_keep & KEEP_INSTRUCTIONS;
    const bool has_chains = run->profiles[OLD].contents.has_addresses;
    if (!pair_load_side(run, NEW, source, merge_needs(!has_chains) | KEEP_CALLERS) ||
        !profile_number_nameless(part, &run->profiles[OLD], run->report->error) ||
        (has_chains && !profile_keep_only_chains(part, !has_all_frames, run->report->error)))
        return false;
    merge_write(out, part, &heading);
    return true;
}

static bool render_labels(const SuiteRun *run, Source source, MergeHeading heading, Writer *out)
{
    Names labels;
    BenchmarkList parts = {0};
    names_init(&labels, run->report->arena);
    if (!pair_list_labels(run, OLD, &labels, &parts))
        return false;
    const Optional chosen = source.options.choice.part;
    heading.has_siblings = true;
    for (Id i = 0; i < parts.count; i++) {
        heading.label = parts.items[i].name;
        heading.part = chosen.given ? chosen : (Optional){true, i + 1};
        heading.is_sequel = i > 0;
        if (!render_part(run, source_of_label(source, heading.label, parts.items[i].excerpts[OLD]),
                         heading, out))
            return false;
    }
    return true;
}

bool baseline_render(const SuiteRun *run, const BaselineFolder *baselines, const Planned *benchmark,
                     const char *profile, Writer *out, const char **total)
{
    Source source = source_of_paths(benchmark->options.sources[NEW], (StringList){&profile, 1, 1});
    // A baseline must serve any filter.
    source.least_keep = source.refinement.inlines ? merge_needs(false) : 0U;
    source.refinement =
        (Refinement){source.refinement.context, .demangle = source.refinement.demangle};
    const Profile *whole = &run->profiles[OLD];
    // What no gate would take must not become its baseline.
    if (!benchmark_can_judge(run, benchmark, profile) ||
        !pair_load_side(run, OLD, source, KEEP_LABELS | KEEP_CALLS))
        return false;
    const MergeHeading heading = {baselines->suite, source.part, whole->origin.command,
                                  source.options.choice.part, source.options.choice.thread};
    *total = arena_printf(run->report->arena, "%s %s", number_grouped(event_total(whole, 0)).text,
                          event_name(whole, 0));
    const bool has_labels =
        benchmark->options.diff.by == BY_PART || (!source.part && profile_has_labels(whole));
    return (has_labels ? render_labels : render_part)(run, source, heading, out);
}
