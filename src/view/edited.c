// A changed line belongs to the functions that have cost on it. Many have none: a declaration, a
// signature, a branch that did not run. Such a line belongs to the function whose definition it
// lies in, or to the one that has cost both before and after it.
//
// A macro, a table or a type has no cost at all. Its edit touches the functions that have its name
// on a line with cost, directly or by way of other macros.
#include "edited.h"

#include "callsift/base/path.h"
#include "callsift/base/qualified.h"
#include "callsift/model/symbol.h"
#include "callsift/symbols/definitions.h"

// A line on which a function has cost, of its own or in calls.
typedef struct {
    NameId file;
    uint32_t line;
    Id vertex;
} Use;

typedef struct {
    KEY_TABLE(Use) uses;
    VECTOR(Cost) costs;
    Buckets by_file; // each in the order of its lines
    IdList files;    // the user's own
} LineIndex;

// What one run of changed lines does to one function.
typedef struct {
    Id vertex, file, first_line;
} SuspectKey;

typedef struct {
    Touch touch;
    Cost change;   // in the cost of those lines
    Id line;       // the one to show
    double weight; // of that line
    Text function; // whose definition it lies in; may be empty
} Suspect;

// An edited name. Outside a header, it holds only in its own file.
typedef struct {
    SuspectKey key; // with no vertex
    Id line;
    Touch touch;
    const char *scope; // the path of that file, or NULL
} EditedName;

typedef struct {
    Arena arena;
    const DiffGraph *diff;
    const Evidence *evidence;
    LineIndex lines[SIDES];
    Names words;
    NameId *word_of; // by vertex: the last word of its name
    KEY_TABLE(SuspectKey) keys;
    VECTOR(Suspect) suspects;
    IdList name_of;               // by word
    IdList vertex_of_word[SIDES]; // in the file whose lines are being gone through
    VECTOR(EditedName) names;
} Finder;

static const Profile *profile_of(const Finder *finder, int side)
{
    return finder->diff->sides[side]->profile;
}

// ---- The lines that have cost

static void add_use(Finder *finder, int side, Place place, const Cost *costs)
{
    const CallGraph *graph = finder->diff->sides[side];
    const NodeId node = graph->grouping.group_of[profile_owner(graph->profile, place.fragment)];
    if (node == ID_NONE || graph->nodes[node].hidden)
        return;
    LineIndex *index = &finder->lines[side];
    const Use use = {place.file, (uint32_t)place.position.line,
                     finder->diff->vertex_of[side][node]};
    const Id id = KEY_TABLE_ADD(&finder->arena, &index->uses, &use);
    Cost *sum = VECTOR_REACH(&finder->arena, &index->costs, id, 0);
    *sum = cost_saturated_sum(
        *sum, metric_value(call_graph_metric(graph, finder->diff->metric[side]), costs));
}

static int by_line(const void *context, Id a, Id b)
{
    const Use *uses = context;
    return COMPARE(uses[a].line, uses[b].line);
}

static void index_lines(Finder *finder, int side)
{
    Arena *arena = &finder->arena;
    const Profile *profile = profile_of(finder, side);
    LineIndex *index = &finder->lines[side];
    for (Id i = 0; i < profile->places.count && profile->keep & KEEP_LINES; i++)
        add_use(finder, side, profile->places.items[i], cost_row(&profile->place_costs, i));
    for (Id i = 0; i < profile->calls.count; i++) {
        const Call *call = &profile->calls.items[i];
        add_use(finder, side,
                (Place){call->caller, profile->fragments.items[call->caller].file, call->position},
                cost_row(&profile->call_costs, i));
    }
    for (FragmentId id = 0; id < profile->fragments.count && !(profile->keep & KEEP_LINES); id++)
        add_use(finder, side, (Place){id, profile->fragments.items[id].file},
                cost_row(&profile->self, id));
    index->by_file = BUCKETS_BY(arena, &index->uses, file, names_count(&profile->names));
    OwnerCache owners = {arena, &profile->names, finder->diff->paired[side].ownership};
    for (NameId file = NAME_UNKNOWN + 1; file < names_count(&profile->names); file++) {
        if (buckets_size(&index->by_file, file) == 0 || !file_is_own(&owners, file))
            continue;
        VECTOR_PUSH(arena, &index->files, file);
        ids_sort(arena, buckets_at(&index->by_file, file), buckets_size(&index->by_file, file),
                 by_line, index->uses.items);
    }
}

static void index_words(Finder *finder)
{
    const DiffGraph *diff = finder->diff;
    names_init(&finder->words, &finder->arena);
    finder->word_of = arena_ids(&finder->arena, diff->vertices.count);
    for (Id id = 0; id < diff->vertices.count; id++) {
        const Pair pair = diff->vertices.items[id].pair;
        Text word = name_last_word(
            text_of(call_graph_name(diff->sides[pair_side(pair)], pair.node[pair_side(pair)])));
        finder->word_of[id] = names_add(&finder->words, text_take_name(&word));
    }
}

// One side of a file of the patch, while its lines are gone through.
typedef struct {
    int side;
    IdList uses; // in the order of their lines; a profile may spell the file in several ways
    Id next;     // the first that is not before the present line
    DefinitionScan scan;
} FileSide;

static uint32_t count_folders(const char *path)
{
    uint32_t count = 0;
    for (; *path; path++)
        count += *path == '/';
    return count;
}

// "util.c" fits both /b/util.c and /b/lib/util.c, and means the first. NULL if none fits, or if
// that leaves a doubt.
static const char *find_meant(Finder *finder, const char *in_patch, int side)
{
    const IdList *files = &finder->lines[side].files;
    const char *meant = NULL, *tidy = path_tidy(&finder->arena, in_patch);
    uint32_t least = UINT32_MAX;
    for (Id i = 0; i < files->count; i++) {
        const char *path = profile_string(profile_of(finder, side), files->items[i]);
        if (!patch_path_fits(&finder->arena, in_patch, path))
            continue;
        path = path_tidy(&finder->arena, path);
        if (string_equal(path, tidy))
            return path;
        if (count_folders(path) <= least)
            meant =
                count_folders(path) < least || (meant && string_equal(meant, path)) ? path : NULL;
        least = MIN(least, count_folders(path));
    }
    return meant;
}

static void set_words(Finder *finder, const FileSide *side, bool is_open)
{
    for (Id i = 0; i < side->uses.count; i++) {
        const Id vertex = finder->lines[side->side].uses.items[side->uses.items[i]].vertex;
        *id_list_slot(&finder->arena, &finder->vertex_of_word[side->side],
                      finder->word_of[vertex]) = is_open ? vertex : ID_NONE;
    }
}

static FileSide open_side(Finder *finder, const PatchFile *file, int side)
{
    const LineIndex *index = &finder->lines[side];
    const char *meant = find_meant(finder, file->paths[side], side);
    FileSide open = {side};
    for (Id i = 0; i < index->files.count && meant; i++) {
        const NameId name = index->files.items[i];
        const char *path = profile_string(profile_of(finder, side), name);
        if (!string_equal(path_base(path), path_base(meant)) ||
            !string_equal(path_tidy(&finder->arena, path), meant))
            continue;
        for (uint32_t k = 0; k < buckets_size(&index->by_file, name); k++)
            VECTOR_PUSH(&finder->arena, &open.uses, buckets_at(&index->by_file, name)[k]);
    }
    ids_sort(&finder->arena, open.uses.items, open.uses.count, by_line, index->uses.items);
    set_words(finder, &open, true);
    return open;
}

// ---- Changed lines

static const PatchLine *line_at(const Finder *finder, SuspectKey key, Id line)
{
    return &finder->evidence->patch.items[key.file].lines.items[line];
}

static void suspect(Finder *finder, SuspectKey key, Suspect found)
{
    const bool is_old = line_at(finder, key, found.line)->mark == PATCH_REMOVED;
    const double size = (double)cost_magnitude(found.change);
    // A line of the new source is always the better one to show.
    found.weight = is_old ? -1 / (size + 1) : size;
    found.change = is_old ? -found.change : found.change;
    const Id id = KEY_TABLE_ADD(&finder->arena, &finder->keys, &key);
    if (id == finder->suspects.count) {
        VECTOR_PUSH(&finder->arena, &finder->suspects, found);
        return;
    }
    Suspect *known = &finder->suspects.items[id];
    const Suspect shown = found.weight > known->weight ? found : *known;
    *known =
        (Suspect){MIN(known->touch, found.touch), cost_saturated_sum(known->change, found.change),
                  shown.line, shown.weight, shown.function};
}

// The added line of a pair follows the removed one, and is the one to show.
static void add_name(Finder *finder, Text name, EditedName edited)
{
    Id *id = id_list_slot(&finder->arena, &finder->name_of, names_add(&finder->words, name));
    const EditedName *known = *id < finder->names.count ? &finder->names.items[*id] : NULL;
    if (name.length == 0 ||
        (known && line_at(finder, known->key, known->line)->mark == PATCH_ADDED))
        return;
    *id = finder->names.count;
    VECTOR_PUSH(&finder->arena, &finder->names, edited);
}

// Debug information sometimes gives a line to the function around an inlined one. So if the
// definition names a function that has the line, no other gets it. False if none has it.
static bool suspect_owners(Finder *finder, const FileSide *side, SuspectKey key, Id line,
                           Text function)
{
    const NameId word = function.length > 0 ? names_find(&finder->words, function) : ID_NONE;
    const LineIndex *index = &finder->lines[side->side];
    const uint32_t number = line_at(finder, key, line)->numbers[side->side];
    Id end = side->next;
    bool is_named = false;
    for (; end < side->uses.count && index->uses.items[side->uses.items[end]].line == number; end++)
        is_named |= finder->word_of[index->uses.items[side->uses.items[end]].vertex] == word;
    for (Id i = side->next; i < end; i++) {
        key.vertex = index->uses.items[side->uses.items[i]].vertex;
        // A function that has moved to another file is better shown there.
        const bool has_left = *id_list_slot(&finder->arena, &finder->vertex_of_word[NEW],
                                            finder->word_of[key.vertex]) == ID_NONE;
        if (!is_named || finder->word_of[key.vertex] == word)
            suspect(finder, key,
                    (Suspect){has_left ? TOUCH_INSIDE : TOUCH_RAN,
                              index->costs.items[side->uses.items[i]], line, .function = function});
    }
    return end > side->next;
}

// ID_NONE if the line lies in no function that ran.
static Id find_enclosing(Finder *finder, FileSide *side, Definition definition, Text code)
{
    const Use *uses = finder->lines[side->side].uses.items;
    const Id *order = side->uses.items;
    const Id before = side->next > 0 ? uses[order[side->next - 1]].vertex : ID_NONE,
             after = side->next < side->uses.count ? uses[order[side->next]].vertex : ID_NONE;
    // Between functions, a condition chooses the next one.
    if (definition.kind == DEFINES_NOTHING && text_starts_with(code, "#if"))
        return after;
    // The methods of a class may be indented.
    if (definition.kind == DEFINES_NOTHING || definition.kind == DEFINES_TYPE)
        return before == after ? before : ID_NONE;
    const NameId word = names_find(&finder->words, definition.name);
    if (definition.kind != DEFINES_FUNCTION || word == ID_NONE)
        return ID_NONE;
    if (before != ID_NONE && finder->word_of[before] == word)
        return before;
    return after != ID_NONE && finder->word_of[after] == word
               ? after
               : *id_list_slot(&finder->arena, &finder->vertex_of_word[side->side], word);
}

static void follow_change(Finder *finder, FileSide *side, SuspectKey key, Id line,
                          Definition definition, Text code)
{
    const PatchFile *file = &finder->evidence->patch.items[key.file];
    const Use *uses = finder->lines[side->side].uses.items;
    while (side->next < side->uses.count &&
           uses[side->uses.items[side->next]].line < file->lines.items[line].numbers[side->side])
        side->next++;
    const Text function = definition.kind == DEFINES_FUNCTION ? definition.name : text_of("");
    if (suspect_owners(finder, side, key, line, function))
        return;
    key.vertex = find_enclosing(finder, side, definition, code);
    if (key.vertex != ID_NONE)
        suspect(finder, key, (Suspect){TOUCH_INSIDE, 0, line, .function = function});
    const bool is_header = path_is_header(text_of(file->paths[NEW]));
    if (key.vertex != ID_NONE || definition.kind <= DEFINES_FUNCTION ||
        (!is_header && side->uses.count == 0))
        return;
    const EditedName edited = {key, line,
                               definition.kind == DEFINES_TYPE ? TOUCH_TYPE : TOUCH_MACRO,
                               is_header ? NULL : file->paths[NEW]};
    add_name(finder, definition.name, edited);
    if (definition.kind == DEFINES_TYPE)
        add_name(finder, definitions_member(code), edited);
}

// A changed line, without its comments.
typedef struct {
    Id line;
    Definition definition;
    Text code;
} Code;

typedef VECTOR(Code) CodeList;

// `run` has the removed and the added lines of one run, and is emptied.
static void follow_run(Finder *finder, FileSide sides[SIDES], SuspectKey key, CodeList run[SIDES])
{
    for (int s = 0; s < SIDES; s++) {
        for (Id i = 0; i < run[s].count; i++) {
            const Code own = run[s].items[i];
            if (i >= run[!s].count ||
                !text_equal(text_trim(own.code), text_trim(run[!s].items[i].code)))
                follow_change(finder, &sides[s], key, own.line, own.definition, own.code);
        }
    }
    run[OLD].count = run[NEW].count = 0;
}

static void follow_file(Finder *finder, Id id)
{
    const PatchFile *file = &finder->evidence->patch.items[id];
    FileSide sides[SIDES] = {open_side(finder, file, OLD), open_side(finder, file, NEW)};
    SuspectKey key = {ID_NONE, id, 0};
    CodeList run[SIDES] = {{0}, {0}};
    for (Id i = 0; i < file->lines.count; i++) {
        const PatchLine *line = &file->lines.items[i];
        if (!patch_line_is_changed(line)) {
            follow_run(finder, sides, key, run);
            key.first_line = i + 1;
        }
        for (int s = 0; s < SIDES; s++) {
            if (line->mark == (s == OLD ? PATCH_ADDED : PATCH_REMOVED))
                continue;
            if (line->mark == PATCH_HEADING)
                sides[s].scan = (DefinitionScan){.is_in_comment = false};
            Code own = {i};
            own.definition = definitions_next(&sides[s].scan, line->text, &own.code);
            if (patch_line_is_changed(line) && own.code.length > 0)
                VECTOR_PUSH(&finder->arena, &run[s], own);
        }
    }
    follow_run(finder, sides, key, run);
    for (int s = 0; s < SIDES; s++)
        set_words(finder, &sides[s], false);
}

// ---- The users of edited names

// The strongest edited name on a line of that file; or NULL.
static const EditedName *find_name(Finder *finder, Text code, const char *path)
{
    const EditedName *best = NULL;
    for (Text word; (word = text_take_name(&code)).length > 0;) {
        const NameId id = names_find(&finder->words, word);
        const EditedName *name = id < finder->name_of.count && finder->name_of.items[id] != ID_NONE
                                     ? &finder->names.items[finder->name_of.items[id]]
                                     : NULL;
        if (name && (!best || name->touch < best->touch) &&
            (!name->scope || patch_path_fits(&finder->arena, name->scope, path)))
            best = name;
    }
    return best;
}

// A macro may use an edited name, and so may the size of an array in a type.
static void follow_macro(Finder *finder, DefinitionScan *scan, Text line, const char *path)
{
    Text code;
    const Definition definition = definitions_next(scan, line, &code);
    const bool is_array = definition.kind == DEFINES_TYPE && text_find(code, "[");
    const EditedName *used =
        definition.kind == DEFINES_MACRO || is_array ? find_name(finder, code, path) : NULL;
    const Text name = is_array ? definitions_member(code) : definition.name;
    if (!used || find_name(finder, name, path))
        return;
    EditedName edited = *used;
    edited.touch = is_array ? TOUCH_TYPE : edited.touch;
    add_name(finder, name, edited);
}

static SourceText text_of_file(const Finder *finder, NameId file)
{
    SourceText text = {.found = false};
    source_cache_get(&finder->evidence->edits->sources[NEW],
                     profile_string(profile_of(finder, NEW), file), &text, &(Error){""});
    return text;
}

// A constant may also stand on a line without cost, such as the head of a loop that was unrolled.
static void follow_uses(Finder *finder, NameId file, const SourceText *text, const char *path)
{
    const LineIndex *index = &finder->lines[NEW];
    Use last = {file, 0, ID_NONE};
    for (uint32_t i = 0; i < buckets_size(&index->by_file, file); i++) {
        const Use use = index->uses.items[buckets_at(&index->by_file, file)[i]];
        const uint32_t first =
            last.vertex == use.vertex && last.line > 0 ? last.line + 1 : use.line;
        for (uint32_t line = MAX(first, 1); line <= MIN(use.line, text->lines.count); line++) {
            const EditedName *name = find_name(finder, text->lines.items[line - 1], path);
            if (name && (line == use.line || name->touch == TOUCH_MACRO))
                suspect(finder, (SuspectKey){use.vertex, name->key.file, name->key.first_line},
                        (Suspect){line == use.line ? name->touch : TOUCH_TYPE, 0, name->line,
                                  .function = text_of("")});
        }
        last = use;
    }
}

// A macro mostly comes after those that it uses, so one pass finds them.
static void follow_names(Finder *finder)
{
    const LineIndex *index = &finder->lines[NEW];
    for (Id id = 0; id < finder->evidence->patch.count; id++) {
        const PatchFile *file = &finder->evidence->patch.items[id];
        DefinitionScan scan = {.is_in_comment = false};
        for (Id i = 0; i < file->lines.count && path_is_header(text_of(file->paths[NEW])); i++)
            if (file->lines.items[i].mark != PATCH_REMOVED)
                follow_macro(finder, &scan, file->lines.items[i].text, file->paths[NEW]);
    }
    for (Id id = 0; id < index->files.count; id++) {
        const NameId file = index->files.items[id];
        const char *path = profile_string(profile_of(finder, NEW), file);
        const SourceText text = text_of_file(finder, file);
        DefinitionScan scan = {.is_in_comment = false};
        for (Id i = 0; i < text.lines.count; i++)
            follow_macro(finder, &scan, text.lines.items[i], path);
        follow_uses(finder, file, &text, path);
    }
}

// Without its inlined calls, a profile has an inlined function's lines in another. A name in
// capitals is a macro's, which defines a function of some other name.
static Text find_inlined_name(const Finder *finder, Id vertex, Text function)
{
    const Pair pair = finder->diff->vertices.items[vertex].pair;
    const CallGraph *graph = finder->diff->sides[pair_side(pair)];
    const char *name = text_copy(finder->words.arena, function);
    return graph->profile->has_inlined || profile_has_stacks(graph->profile) ||
                   strstr(call_graph_name(graph, pair.node[pair_side(pair)]), name) ||
                   !strpbrk(name, "abcdefghijklmnopqrstuvwxyz")
               ? text_of("")
               : function;
}

Edited edited_find(Arena *arena, const DiffGraph *diff, const Evidence *evidence)
{
    Finder finder = {.diff = diff, evidence};
    index_words(&finder);
    for (int s = 0; s < SIDES; s++)
        index_lines(&finder, s);
    for (Id id = 0; id < evidence->patch.count; id++)
        follow_file(&finder, id);
    if (finder.names.count > 0)
        follow_names(&finder);
    const uint32_t count = diff->vertices.count;
    const Edited edited = {ARENA_NEW(arena, Touch, count), ARENA_NEW(arena, EditSite, count),
                           ARENA_NEW(arena, bool, evidence->patch.count),
                           finder.lines[NEW].files.count == 0};
    Cost *largest = ARENA_NEW(&finder.arena, Cost, count);
    for (Id id = 0; id < count; id++)
        edited.touches[id] = UNTOUCHED;
    for (Id i = 0; i < finder.suspects.count; i++) {
        const SuspectKey key = finder.keys.items[i];
        const Suspect own = finder.suspects.items[i];
        edited.is_used[key.file] = true;
        if (own.touch > edited.touches[key.vertex] ||
            (own.touch == edited.touches[key.vertex] &&
             cost_magnitude(own.change) <= largest[key.vertex]))
            continue;
        edited.touches[key.vertex] = own.touch;
        edited.sites[key.vertex] = (EditSite){&evidence->patch.items[key.file], own.line,
                                              find_inlined_name(&finder, key.vertex, own.function)};
        largest[key.vertex] = cost_magnitude(own.change);
    }
    arena_free(&finder.arena);
    return edited;
}
