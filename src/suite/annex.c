// What is found out about the programs as soon as a run has ended, before any is built again.
#include "callsift/report/annex.h"
#include "callsift/base/path.h"
#include "callsift/suite/suite.h"
#include "callsift/symbols/binutils.h"
#include "callsift/symbols/source_store.h"

static const SourceSearch HERE;
static const Patterns NO_PATTERNS;

typedef struct {
    Arena *arena;
    Profile *profile;
    Build build;
    OwnerCache owners;
    KEY_TABLE(Function) seen; // files, each with an object that has code from it
    time_t start;
    Error *remark;
    Buffer text;
} Survey;

// A file that is newer than its object may not have the text that was built.
static void hash_source(Survey *survey, NameId file, NameId object)
{
    const Function key = {ID_NONE, file, object};
    const uint32_t known = survey->seen.count;
    const char *program = profile_string(survey->profile, object);
    SourceFile source;
    struct stat built;
    if (KEY_TABLE_ADD(survey->arena, &survey->seen, &key) < known ||
        !code_is_own(&survey->owners, key) ||
        !source_find(survey->arena, &HERE, profile_string(survey->profile, file), &source))
        return;
    Sha1 hash = {""};
    const bool is_there = path_is_regular(program, &built) && built.st_mtime <= survey->start;
    if (is_there && file_is_newer(&source.status, &built)) {
        error_set(survey->remark,
                  "%s is newer than %s, so its costs may stand beside the wrong lines; build again",
                  source.path, program);
    } else if (is_there && source_read(&HERE, &source, &survey->text, &(Error){""})) {
        hash = sha1_of_blob(buffer_text(&survey->text));
        source_store_keep(buffer_text(&survey->text), &hash);
    }
    build_add_source(survey->arena, &survey->build, file, hash);
}

static void hash_sources(Survey *survey)
{
    const Profile *profile = survey->profile;
    for (FragmentId id = 0; id < profile->fragments.count; id++)
        hash_source(survey, profile->fragments.items[id].file,
                    profile->functions.items[profile_owner(profile, id)].object);
    for (Id id = 0; id < survey->build.inlined.scopes.count; id++) {
        const InlineScope *scope = &survey->build.inlined.scopes.items[id];
        hash_source(survey, scope->file, scope->object);
    }
    source_store_trim();
}

// A library's size shows that it has changed, at no cost and on any machine.
static void survey_objects(Survey *survey)
{
    Profile *profile = survey->profile;
    Build *build = &survey->build;
    KEY_TABLE(NameId) objects = {0};
    for (FunctionId id = 0; id < profile->functions.count; id++)
        KEY_TABLE_ADD(survey->arena, &objects, &profile->functions.items[id].object);
    for (Id i = 0; i < objects.count; i++) {
        const char *path = profile_string(profile, objects.items[i]);
        struct stat status;
        if (!path_is_regular(path, &status) || strstr(path, "/vgpreload_"))
            continue;
        if (object_is_system(text_of(path))) {
            const Library library = {objects.items[i], (uint64_t)status.st_size};
            KEY_TABLE_ADD(survey->arena, &build->libraries, &library);
            continue;
        }
        const StringList compilers = compilers_of(survey->arena, path);
        for (Id k = 0; k < compilers.count; k++) {
            const NameId compiler = names_add(&profile->names, text_of(compilers.items[k]));
            KEY_TABLE_ADD(survey->arena, &build->compilers, &compiler);
        }
    }
}

Text annex_make(Arena *arena, const StringList *dumps, time_t start, Error *remark)
{
    const Source source = {
        *dumps,
        {.lines = {source_has_file}, .partial = true, .has_whole_runs = true},
        .refinement = {{&HERE, {NULL, &NO_PATTERNS}, true}, .inlines = true, .compares = true}};
    Writer out = writer_new(arena, WRITER_IN_MEMORY);
    Profile profile;
    Warnings unheard = {0};
    Error ignored; // it will come up again when the profile is loaded
    InlineMap map;
    profile_init(&profile, 0);
    if (source_read_files(&source, KEEP_FRAGMENTS | KEEP_LINES | KEEP_INSTRUCTIONS, &profile,
                          &unheard, &ignored) &&
        profile.contents.has_addresses &&
        refine_find_chains(&profile, &source.refinement, &map, &ignored)) {
        if (map.problem)
            error_set(remark, "some inlined calls could not be stored: %s", map.problem);
        else if (map.doubt)
            error_set(remark, "%s", map.doubt);
        Survey survey = {
            &profile.arena, &profile, {map.calls},     {&profile.arena, &profile.names},
            .start = start, remark,   {&profile.arena}};
        hash_sources(&survey);
        survey_objects(&survey);
        annex_write(&out, &profile, &survey.build);
    }
    arena_free(&unheard.arena);
    profile_free(&profile);
    return buffer_text(&out.buffer);
}
