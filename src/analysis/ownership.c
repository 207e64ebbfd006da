// The first of these that applies decides whose a piece of code is:
//
// 1. Its name, file or object matches a pattern of the user's: `own` goes before `hide`.
// 2. There are patterns for `only`. It is the user's if its name or file matches one, and foreign
//    unless its object does: the templates in an extension's object are still a library's.
//    Without such patterns, its object is the system's.
// 3. Its file is certain, and is the user's or not.
// 4. Its name is one of a standard library.
// 5. Its file is the user's.
//
// A function's file is certain only by debug information. A profile gives that of its first
// instruction, which may be inlined:
//
//     shop::rank(…)          in /usr/include/c++/12/bits/stl_vector.h    the user's
//     nlohmann::parse(…)     in the same file                            a library's
//
// So for what is left the outermost namespace decides, by the files of its other functions. Heap
// profiles have only the base names of files, and rules of their own.
#include "callsift/analysis/ownership.h"

#include "callsift/base/path.h"
#include "callsift/base/qualified.h"
#include "callsift/model/symbol.h"

// The functions of the C library that allocate or lead to the user's code, for a profile that does
// not name their object.
static const char LIBC_ENTRIES[] =
    "strdup strndup wcsdup asprintf vasprintf printf fprintf vprintf vfprintf puts fputs putchar "
    "fputc putc fwrite fread fgets getc getchar fgetc getline getdelim scanf fscanf fopen fopen64 "
    "fdopen freopen popen tmpfile fmemopen open_memstream opendir fdopendir scandir glob realpath "
    "getcwd setenv putenv setlocale newlocale iconv_open localtime localtime_r mktime tzset "
    "strftime strerror perror getpwnam getpwuid getgrnam getgrgid getaddrinfo gethostbyname "
    "regcomp regexec dlopen dlsym pthread_create reallocarray memalign posix_memalign "
    "aligned_alloc";
static const char LIBC_CALLING_BACK[] = "qsort qsort_r msort_with_tmp bsearch tsearch exit "
                                        "call_init call_init.part.0 pthread_once _start "
                                        "__run_exit_handlers __pthread_once_slow";
static const char ZIG_MODULES[] =
    "mem Allocator heap array_list hash_map array_hash_map multi_array_list fmt start Thread "
    "arena_allocator debug_allocator general_purpose_allocator";

enum { HAS_MAIN = 1U << 7 }; // beside the bits for a SourceOwner
enum { MATCHES_OWN = 1, MATCHES_HIDE = 2, MATCHES_ONLY = 4 };

static unsigned matches_of(OwnerCache *cache, NameId name)
{
    const Ownership *patterns = &cache->ownership;
    if (name == ID_NONE)
        return 0;
    Id *matches = id_list_slot(cache->arena, &cache->matches, name);
    const char *text = names_string(cache->names, name);
    if (*matches == ID_NONE)
        *matches = (patterns->own && patterns_match(patterns->own, text) ? MATCHES_OWN : 0U) |
                   (patterns->hide && patterns_match(patterns->hide, text) ? MATCHES_HIDE : 0U) |
                   (patterns->only && patterns_match(patterns->only, text) ? MATCHES_ONLY : 0U);
    return *matches;
}

// OWNER_UNKNOWN if the user's patterns leave it open.
static Owner owner_by_patterns(OwnerCache *cache, Function code)
{
    const unsigned own = matches_of(cache, code.name) | matches_of(cache, code.file),
                   all = own | matches_of(cache, code.object);
    if (all & (MATCHES_OWN | MATCHES_HIDE))
        return all & MATCHES_OWN ? OWNER_USER : OWNER_LIBRARY;
    if (own & MATCHES_ONLY)
        return OWNER_USER;
    const Patterns *only = cache->ownership.only;
    return only && only->count > 0 && !(all & MATCHES_ONLY) ? OWNER_LIBRARY : OWNER_UNKNOWN;
}

static SourceOwner owner_of_file(OwnerCache *cache, NameId file)
{
    Id *owner = id_list_slot(cache->arena, &cache->sources, file);
    if (*owner == ID_NONE)
        *owner = source_owner(names_text(cache->names, file));
    return (SourceOwner)*owner;
}

static bool is_system(OwnerCache *cache, NameId object)
{
    Id *known = id_list_slot(cache->arena, &cache->objects, object);
    if (*known == ID_NONE)
        *known = object_is_system(names_text(cache->names, object)) &&
                 !(matches_of(cache, object) & MATCHES_ONLY);
    return *known;
}

bool code_is_own(OwnerCache *cache, Function code)
{
    const Owner named = owner_by_patterns(cache, code);
    if (named != OWNER_UNKNOWN)
        return named == OWNER_USER;
    return (code.object == ID_NONE || !is_system(cache, code.object)) && code.file > NAME_UNKNOWN &&
           owner_of_file(cache, code.file) == SOURCE_OF_USER;
}

// ---- Functions, whose files are not certain

typedef struct {
    Arena arena;
    OwnerCache cache;
    const Profile *profile;
    const Grouping *functions;
    Names scopes;
    VECTOR(uint8_t) owners; // by outermost scope: a bit for the SourceOwner of each file
    bool *has_source;       // by object: some function of the user's in it has a file
    bool *is_systems;       // by file: a function of the system has it
    bool *has_own;          // by a file's base name: it has a function that is surely the user's
    bool *outside_libc;     // by node: some stack has it outside the C library; or NULL
} Survey;

static Text text_at(const Survey *survey, NameId name)
{
    return names_text(survey->functions->names, name);
}

// An inlined frame may have some of its folders, but never all.
static bool has_only_base_name(const Survey *survey, const Function *function)
{
    const Text file = text_at(survey, function->file);
    return survey->profile->traits.is_heap && !text_starts_with(file, "/");
}

// Sets *scope to the outermost one, or to nothing. Returns whether the name is a symbol's: an
// inlined frame has neither scopes nor parameters.
static bool find_scope(Text name, Text *scope)
{
    *scope = text_of("");
    if (!text_find(name, "::") && !text_find(name, "("))
        return false;
    QualifiedName parts = qualified_parse(name);
    qualified_unwrap(&parts);
    if (parts.count > 1)
        *scope = parts.scopes[0].word;
    return parts.count > 1 || parts.scopes[0].parameters.length > 0;
}

static uint8_t *owners_of(Survey *survey, Text scope)
{
    const NameId id = names_add(&survey->scopes, scope);
    while (survey->owners.count <= id)
        VECTOR_PUSH(&survey->arena, &survey->owners, 0);
    return &survey->owners.items[id];
}

static void note_function(Survey *survey, const Function *function)
{
    const Text name = text_at(survey, function->name);
    const SourceOwner owner = owner_of_file(&survey->cache, function->file);
    Text scope;
    const bool is_symbol = find_scope(name, &scope);
    // Where Callgrind takes a return for a call, as on arm64, a function gets its caller's lines.
    survey->has_source[function->object] |=
        owner == SOURCE_OF_USER && !survey->is_systems[function->file];
    survey->has_own[function->file] |= is_symbol || symbol_is_main(name);
    if (scope.length > 0)
        *owners_of(survey, scope) |=
            (uint8_t)(1U << owner | (symbol_is_main(name) ? HAS_MAIN : 0U));
}

static Text libc_word(Text name)
{
    name = symbol_unversioned(name);
    while (text_take_prefix(&name, "__GI_"))
        continue;
    return name;
}

static bool calls_back(Text name)
{
    return text_is_one_of(libc_word(name), LIBC_CALLING_BACK) || symbol_starts_thread(name) ||
           text_is(name, "(below main)") || text_starts_with(name, "__libc_start") ||
           text_starts_with(name, "_dl_init");
}

static bool is_libc_by_name(Text name)
{
    return text_is_one_of(libc_word(name), LIBC_ENTRIES) || calls_back(name) ||
           text_starts_with(name, "__") || text_starts_with(name, "_IO_") ||
           text_starts_with(name, "_dl_") || text_starts_with(name, "_nl_") ||
           text_find(name, "@GLIBC_");
}

// What the C library calls is its own too, unless it calls back.
static void follow_libc(Survey *survey)
{
    const StackTree *tree = &survey->profile->stacks;
    const Grouping *functions = survey->functions;
    bool *inside = ARENA_NEW(&survey->arena, bool, tree->frames.count);
    survey->outside_libc = ARENA_NEW(&survey->arena, bool, functions->groups.count);
    for (FrameId id = 0; id < tree->frames.count; id++) {
        const Frame *frame = &tree->frames.items[id];
        const NodeId node = functions->group_of[frame->item];
        const Text name = text_at(survey, functions->groups.items[node].name);
        const bool is_libc =
            is_libc_by_name(name) ||
            (frame->parent != ID_NONE && inside[frame->parent] && !symbol_is_main(name));
        inside[id] = is_libc && !calls_back(name) &&
                     text_ends_with(text_at(survey, functions->groups.items[node].file), ".c");
        survey->outside_libc[node] |= !is_libc;
    }
}

static bool is_foreign_by_base_name(Survey *survey, NodeId node)
{
    const Function *function = &survey->functions->groups.items[node];
    const Text name = text_at(survey, function->name);
    Text file = text_at(survey, function->file), scope;
    if (text_ends_with(file, ".c") || text_ends_with(file, ".S"))
        return !survey->outside_libc[node];
    if (text_ends_with(file, ".zig"))
        return text_is_one_of(text_take_until(&file, '.'), ZIG_MODULES);
    // Only the files at the top of a crate show that it is a package.
    if (find_scope(name, &scope))
        return text_starts_with(scope, "__") ||
               (*owners_of(survey, scope) & (1U << SOURCE_OF_PACKAGE | HAS_MAIN)) ==
                   1U << SOURCE_OF_PACKAGE;
    return !survey->has_own[function->file] &&
           (path_is_header(file) || text_ends_with(file, ".rs"));
}

// "(no stack recorded)" and "(code without names)" stand for anyone's code.
static bool seems_foreign_without_file(const Survey *survey, const Function *function)
{
    const Text name = text_at(survey, function->name);
    return !text_starts_with(name, "(") &&
           (survey->has_source[function->object] || text_is(name, "_start") ||
            (function->object <= NAME_UNKNOWN &&
             (is_libc_by_name(name) || symbol_is_address(name))));
}

static bool is_foreign_by_file(Survey *survey, NodeId node)
{
    const Function *function = &survey->functions->groups.items[node];
    const Text name = text_at(survey, function->name), file = text_at(survey, function->file);
    if (has_only_base_name(survey, function))
        return is_foreign_by_base_name(survey, node);
    const SourceOwner owner = owner_of_file(&survey->cache, function->file);
    if (owner == SOURCE_OF_USER || text_is(name, "main"))
        return false;
    Text scope;
    const bool is_symbol = find_scope(name, &scope);
    const unsigned owners = scope.length > 0 ? *owners_of(survey, scope) : 0;
    if (text_ends_with(name, INLINED_SUFFIX) ||
        text_starts_with(scope.length > 0 ? scope : name, "_"))
        return true;
    // In a stack, this is an inlined frame. Otherwise it is C, and the language's headers define
    // none.
    if (!is_symbol)
        return profile_has_stacks(survey->profile) || owner == SOURCE_OF_PACKAGE ||
               !path_is_header(file);
    return !(owners & 1U << SOURCE_OF_USER) &&
           (owner == SOURCE_OF_PACKAGE || owners & 1U << SOURCE_OF_PACKAGE);
}

static Owner guess_owner(Survey *survey, NodeId node)
{
    const Function *function = &survey->functions->groups.items[node];
    if (function->file <= NAME_UNKNOWN)
        return seems_foreign_without_file(survey, function) ? OWNER_UNKNOWN : OWNER_USER;
    return is_foreign_by_file(survey, node) ? OWNER_LIBRARY : OWNER_USER;
}

static bool is_standard(OwnerCache *cache, const Function *function)
{
    return is_system(cache, function->object) || function_has_standard_name(cache->names, function);
}

bool function_is_surely_foreign(OwnerCache *cache, const Function *function)
{
    return owner_by_patterns(cache, *function) != OWNER_USER && is_standard(cache, function);
}

const Owner *functions_find_owners(Arena *arena, const Profile *profile, const Grouping *functions,
                                   Ownership ownership)
{
    const uint32_t count = functions->groups.count;
    Survey survey = {.profile = profile, .functions = functions};
    survey.cache = (OwnerCache){&survey.arena, functions->names, ownership};
    names_init(&survey.scopes, &survey.arena);
    survey.has_source = ARENA_NEW(&survey.arena, bool, names_count(functions->names));
    survey.has_own = ARENA_NEW(&survey.arena, bool, names_count(functions->names));
    survey.is_systems = ARENA_NEW(&survey.arena, bool, names_count(functions->names));
    for (NodeId node = 0; node < count; node++)
        survey.is_systems[functions->groups.items[node].file] |=
            is_system(&survey.cache, functions->groups.items[node].object);
    Owner *owners = ARENA_NEW(arena, Owner, count);
    for (NodeId node = 0; node < count; node++) {
        const Function *function = &functions->groups.items[node];
        if (is_standard(&survey.cache, function))
            owners[node] = OWNER_LIBRARY;
        else if (function->file > NAME_UNKNOWN)
            note_function(&survey, function);
    }
    if (profile->traits.is_heap)
        follow_libc(&survey);
    for (NodeId node = 0; node < count; node++)
        if (owners[node] != OWNER_LIBRARY)
            owners[node] = guess_owner(&survey, node);
    for (FunctionId id = 0; id < profile->marks.count; id++)
        if (profile_marks(profile, id) & (MARK_OWN | MARK_FOREIGN) &&
            functions->group_of[id] != ID_NONE)
            owners[functions->group_of[id]] =
                profile_marks(profile, id) & MARK_FOREIGN ? OWNER_LIBRARY : OWNER_USER;
    for (NodeId node = 0; node < count; node++) {
        const Owner named = owner_by_patterns(&survey.cache, functions->groups.items[node]);
        if (named != OWNER_UNKNOWN)
            owners[node] = named;
    }
    arena_free(&survey.arena);
    return owners;
}

bool *functions_find_foreign(Arena *arena, const Profile *profile, const Grouping *functions,
                             Ownership ownership)
{
    const Owner *owners = functions_find_owners(arena, profile, functions, ownership);
    bool *foreign = ARENA_NEW(arena, bool, functions->groups.count);
    for (NodeId node = 0; node < functions->groups.count; node++)
        foreign[node] = owners[node] != OWNER_USER;
    return foreign;
}
