// The second stage of reading Callgrind's format: tokens, in the file's order, go into the model.
// Only one thread can do that, so its speed bounds what more threads can gain.
#include "../heap/frame.h"
#include "callsift/model/build.h"
#include "callsift/model/symbol.h"
#include "origin.h"
#include "reader.h"
#include "stored.h"

static void forget_context(Reader *reader)
{
    reader->object = reader->file = reader->inlined_file = NAME_EMPTY;
    reader->has_file = false;
    reader->function = (Function){ID_NONE, NAME_EMPTY, NAME_EMPTY};
    reader->function_id = ID_NONE;
    reader->callee = (Function){ID_NONE, ID_NONE, ID_NONE};
    reader->position = (Position){0, 0};
}

static void forget_aliases(Reader *reader)
{
    aliases_clear(reader->objects);
    aliases_clear(reader->files);
    aliases_clear(reader->functions);
}

// ---- Costs

static bool has_level(const Profile *profile, NameId name)
{
    const Text text = names_text(&profile->names, name);
    const char *mark = memchr(text.bytes, '\'', text.length);
    return mark && is_digit(mark[1]) && symbol_split(text).nested;
}

static bool wants_lines(const Reader *reader)
{
    const NameId name = reader->function.name;
    return loader_wants_lines(reader->loader, reader->inlined_file,
                              name == ID_NONE ? NAME_UNKNOWN : name);
}

static bool prepare(Reader *reader)
{
    Profile *profile = reader->profile;
    Parts *parts = &reader->parts;
    if ((!parts->begun || parts->closed || parts->summary_is_last) && !parts_begin_costs(parts))
        return false;
    reader->ready = true;
    if (!reader->loader->selected)
        return true;
    if (reader->function_id == ID_NONE) {
        if (reader->function.name == ID_NONE)
            reader->function = (Function){NAME_UNKNOWN, reader->file, reader->object};
        reader->function_id = profile_add_function(profile, reader->function);
        if (!parts->marks_levels && profile->keep & KEEP_CALLS)
            parts->marks_levels = has_level(profile, reader->function.name);
    }
    reader->keep = profile->keep;
    if (profile->keep & KEEP_ANY_LINES && !wants_lines(reader)) {
        const bool drops_calls =
            reader->loader->options->lines.with_their_calls && parts->producer == CREATOR_CALLGRIND;
        reader->keep &= ~(KEEP_ANY_LINES | KEEP_INSTRUCTIONS | (drops_calls ? KEEP_CALLS : 0U));
    }
    const NameId file =
        profile->keep & KEEP_FRAGMENTS ? reader->inlined_file : reader->function.file;
    if (!parts->holds_stacks)
        reader->fragment = profile_add_fragment(profile, reader->function_id, file);
    return true;
}

static ALWAYS_INLINE Position position_of(const Reader *reader, const Token *token)
{
    return (Position){
        token->position.line + (token->flags & RELATIVE_LINE ? reader->position.line : 0),
        token->position.address + (token->flags & RELATIVE_ADDRESS ? reader->position.address : 0)};
}

static ALWAYS_INLINE FunctionId take_callee(Reader *reader)
{
    const Function callee = {
        reader->callee.name == ID_NONE ? NAME_UNKNOWN : reader->callee.name,
        reader->callee.file == ID_NONE ? reader->inlined_file : reader->callee.file,
        reader->callee.object == ID_NONE ? reader->object : reader->callee.object};
    return profile_add_function(reader->profile, callee);
}

static ALWAYS_INLINE bool add_call(Reader *reader, Position position, const Cost *counts,
                                   uint32_t width)
{
    Profile *profile = reader->profile;
    if (!(reader->keep & KEEP_CALL_LINES))
        position = (Position){0, 0};
    const Id id =
        profile_add_call(profile, &(Call){reader->fragment, take_callee(reader), position});
    if (reader->keep & KEEP_INSTRUCTIONS)
        profile->call_targets.items[id] = reader->target;
    profile->call_counts.items[id] += reader->transfer_counts[0]; // no more than all_calls
    return loader_add(reader->loader, cost_row(&profile->call_costs, id), counts, width) ||
           loader_overflow(reader->loader);
}

static bool add_jump(Reader *reader, Position from)
{
    Profile *profile = reader->profile;
    if (!(reader->keep & KEEP_INSTRUCTIONS))
        return true;
    const bool conditional = reader->transfer == TOKEN_BRANCH;
    const Id id =
        profile_add_jump(profile, &(Jump){reader->fragment, conditional, from, reader->target});
    JumpCounts *counts = &profile->jump_counts.items[id];
    return (cost_add(&counts->executed, reader->transfer_counts[0]) &&
            cost_add(&counts->taken, reader->transfer_counts[conditional])) ||
           loader_overflow(reader->loader);
}

static bool is_allocator(const Profile *profile, FunctionId id)
{
    const Function *function = &profile->functions.items[id];
    return frame_is_allocator(names_text(&profile->names, function->name),
                              names_text(&profile->names, function->file));
}

// In an xtree each call adds a frame to a stack, and the self cost that follows ends it.
static bool add_to_stack(Reader *reader, Position position, const Cost *counts, uint32_t width)
{
    Loader *loader = reader->loader;
    const bool is_call = reader->transfer == TOKEN_CALL;
    if (!is_call && width == 0)
        return true;
    if (reader->awaited != reader->function_id)
        loader->stack.count = 0;
    reader->awaited = is_call ? take_callee(reader) : ID_NONE;
    VECTOR_PUSH(&loader->arena, &loader->stack,
                (StackEntry){reader->function_id, reader->inlined_file, position.line});
    if (is_call)
        return true;
    if (reader->parts.producer == CREATOR_XTREE && !loader->options->shows_allocators)
        while (loader->stack.count > 1 &&
               is_allocator(reader->profile, VECTOR_LAST(&loader->stack).function))
            loader->stack.count--;
    if (reader->parts.producer == CREATOR_CALLSIFT && !reader->profile->traits.is_heap)
        stored_stack_migrate(loader);
    return loader_add_stack(loader, counts, width);
}

static ALWAYS_INLINE bool add_self(Reader *reader, Position position, const Cost *counts,
                                   uint32_t width)
{
    Loader *loader = reader->loader;
    Profile *profile = reader->profile;
    if (!loader_count(loader, counts, width))
        return false;
    loader_add(loader, cost_row(&profile->self, reader->fragment), counts, width);
    if (reader->keep & KEEP_PARTS)
        loader_add_share(loader, reader->function_id, counts, width);
    if (reader->keep & (KEEP_LINES | KEEP_FILE_LINES))
        loader_add_place(loader, (Place){reader->fragment, reader->inlined_file, position}, counts,
                         width);
    return true;
}

static ALWAYS_INLINE bool add_costs(Reader *reader, Position position, const Cost *counts,
                                    uint32_t width)
{
    const bool is_call = reader->transfer == TOKEN_CALL;
    if (UNLIKELY(!reader->loader->selected))
        return is_call || loader_count(reader->loader, counts, width);
    if (UNLIKELY(reader->parts.holds_stacks))
        return add_to_stack(reader, position, counts, width);
    if (is_call)
        return !(reader->keep & KEEP_CALLS) || add_call(reader, position, counts, width);
    if (UNLIKELY(reader->transfer != TOKEN_COSTS) && !add_jump(reader, position))
        return false;
    return add_self(reader, position, counts, width);
}

static ALWAYS_INLINE bool read_costs(Reader *reader, const Token *token, const Cost *counts,
                                     uint32_t width)
{
    if (!reader->ready && !reader->parts.in_command && !prepare(reader))
        return false;
    if (UNLIKELY(!reader->ready))
        return true;
    const Position position = position_of(reader, token);
    const bool is_call = reader->transfer == TOKEN_CALL;
    // Callgrind counts from its last self cost, whatever its specification says.
    if ((!is_call && width > 0) || reader->parts.producer != CREATOR_CALLGRIND)
        reader->position = position;
    const bool ok = add_costs(reader, position, counts, width);
    reader->transfer = TOKEN_COSTS;
    if (is_call)
        reader->callee.file = reader->callee.object = ID_NONE;
    return ok;
}

static ALWAYS_INLINE bool count_calls(Reader *reader, Cost count)
{
    reader->parts.not_cachegrind = true;
    return cost_add(&reader->loader->all_calls, count) || loader_overflow(reader->loader);
}

static bool read_transfer(Reader *reader, const Token *token, const Cost *counts)
{
    reader->transfer = token->kind;
    reader->transfer_counts[0] = counts[0];
    reader->transfer_counts[1] = counts[token->width - 1];
    reader->target = position_of(reader, token);
    return count_calls(reader, token->kind == TOKEN_CALL ? counts[0] : 0);
}

static ALWAYS_INLINE bool read_whole_call(Reader *reader, const Token *token, const Cost *values)
{
    if (token->flags & HAS_CALLEE) {
        reader->loader->line -= 2;
        reader->callee.name = name_of_id(reader, reader->functions, token->callee);
        reader->loader->line += 2;
    }
    reader->transfer = TOKEN_CALL;
    reader->transfer_counts[0] = values[0];
    reader->target = (Position){0, 0};
    return count_calls(reader, values[0]) &&
           read_costs(reader, token, values + 1, token->width - 1U);
}

// ---- Tokens

static bool drop_transfer(Reader *reader)
{
    const bool is_call = reader->transfer == TOKEN_CALL;
    reader->transfer = TOKEN_COSTS;
    return !is_call ||
           loader_damage(reader->loader,
                         "cut off or malformed: a 'calls=' line has no cost line after it");
}

static uint64_t offset_of(const Reader *reader, Text line)
{
    const Buffer *text = &reader->chunk->text;
    return reader->loader->bytes_read - text->length + (uint64_t)(line.bytes - text->bytes);
}

static bool read_annex(Reader *reader, const Token *token)
{
    const Text line = token_text(reader->chunk, token);
    dumps_note_annex(&reader->dumps, line, offset_of(reader, line) - strlen(ANNEX_MARK));
    return annex_read_line(&reader->annex, reader->loader, line);
}

static bool read_header(Reader *reader, const Token *token)
{
    reader->profile->contents.has_jumps |= token->flags & FOLLOWS_JUMPS && reader->loader->selected;
    const Text line = token_text(reader->chunk, token);
    const HeaderResult result = parts_read_header(&reader->parts, line);
    if (reader->profile->keep & KEEP_LABELS)
        dumps_note_header(&reader->dumps, &reader->parts, result, line, offset_of(reader, line));
    // In an excerpt, a dump that was left out may have given an id another name.
    const bool may_follow_gap = reader->loader->input->source.ranges.count > 0 &&
                                text_starts_with(line, "part:") &&
                                reader->parts.part.key.number != reader->loader->part.key.number;
    if (result == HEADER_NEW_RUN || may_follow_gap)
        forget_aliases(reader);
    if (result == HEADER_NEW_RUN || result == HEADER_NEW_PART)
        forget_context(reader);
    reader->ready = false;
    return result != HEADER_FAILED;
}

// The next token has the call's position, and no costs.
static bool lose_call_cost(Reader *reader)
{
    if (!reader->ready && !prepare(reader))
        return false;
    if (reader->loader->selected)
        origin_add_lossy_caller(reader->loader, reader->function.name);
    return true;
}

static bool read_bad_line(Reader *reader, const Token *token)
{
    Loader *loader = reader->loader;
    const Text line = token_text(reader->chunk, token);
    if (token->kind == TOKEN_WRAPPED && reader->transfer == TOKEN_CALL &&
        reader->parts.producer == CREATOR_CALLGRIND)
        return lose_call_cost(reader);
    reader->transfer = TOKEN_COSTS;
    if (reader->parts.in_command)
        return true;
    if (token->kind >= TOKEN_TOO_LARGE)
        return loader_overflow(loader);
    if (memchr(line.bytes, '\0', line.length))
        return loader_damage(loader, "binary data in the middle of the text");
    if (token->kind == TOKEN_MALFORMED)
        return loader_damage(loader, "cut off or malformed cost line: '%.*s'", TEXT_QUOTED(line));
    if (!reader->parts.has_events)
        return parts_begin_costs(&reader->parts);
    return loader_damage(loader, "more counts than events: '%.*s'", TEXT_QUOTED(line));
}

static ALWAYS_INLINE bool read_function(Reader *reader, const Token *token)
{
    reader->parts.in_command = false;
    if (!reader->has_file)
        reader->file = reader->inlined_file;
    reader->inlined_file = reader->file;
    reader->function =
        (Function){name_of(reader, reader->functions, token), reader->file, reader->object};
    reader->function_id = ID_NONE;
    reader->ready = false;
    return reader->function.name != ID_NONE;
}

static ALWAYS_INLINE bool read_token(Reader *reader, const Token *token, const Cost *values)
{
    if (token->kind == TOKEN_COSTS)
        return read_costs(reader, token, values, token->width);
    if (UNLIKELY(reader->transfer != TOKEN_COSTS) && token->kind < TOKEN_MALFORMED &&
        token->kind != TOKEN_ANNEX && !drop_transfer(reader))
        return false;
    switch (token->kind) {
    case TOKEN_WHOLE_CALL:
        return read_whole_call(reader, token, values);
    case TOKEN_CALL:
    case TOKEN_JUMP:
    case TOKEN_BRANCH:
        return read_transfer(reader, token, values);
    case TOKEN_OBJECT:
        reader->object = name_of(reader, reader->objects, token);
        reader->parts.not_cachegrind = true;
        return true;
    case TOKEN_FILE:
        reader->file = reader->inlined_file = name_of(reader, reader->files, token);
        reader->has_file = true;
        reader->ready = false;
        return true;
    case TOKEN_INLINED_FILE:
        reader->inlined_file = name_of(reader, reader->files, token);
        reader->ready = false;
        return true;
    case TOKEN_FUNCTION:
        return read_function(reader, token);
    case TOKEN_CALLEE_OBJECT:
        reader->callee.object = name_of(reader, reader->objects, token);
        return true;
    case TOKEN_CALLEE_FILE:
        reader->callee.file = name_of(reader, reader->files, token);
        return true;
    case TOKEN_CALLEE:
        reader->callee.name = name_of(reader, reader->functions, token);
        return reader->callee.name != ID_NONE;
    case TOKEN_OTHER_FILE:
        return name_of(reader, reader->files, token) != ID_NONE;
    case TOKEN_OTHER_FUNCTION:
        return name_of(reader, reader->functions, token) != ID_NONE;
    case TOKEN_ANNEX:
        return read_annex(reader, token);
    case TOKEN_HEADER:
        return read_header(reader, token);
    default:
        return read_bad_line(reader, token);
    }
}

// ---- Chunks

// Where reading has got to in a chunk.
typedef struct {
    const Token *token;
    const Cost *values;
} Cursor;

// Most lines are not wanted, so the scanner has folded them. The first that are get the chunk
// scanned again, and reading goes on after `line`, where the function or the file changed.
static Cursor unfold(Pipeline *pipeline, uint32_t line)
{
    const Chunk *chunk = pipeline_unfold(pipeline);
    Cursor cursor = {chunk->tokens.items, chunk->values.items};
    for (const Token *end = cursor.token + chunk->tokens.count;
         cursor.token < end && cursor.token->line <= line; cursor.token++)
        cursor.values += cursor.token->width;
    return cursor;
}

static ALWAYS_INLINE bool changes_place(const Token *token)
{
    return (token->kind >= TOKEN_FILE && token->kind <= TOKEN_FUNCTION) ||
           token->kind == TOKEN_HEADER;
}

bool body_read_chunk(Reader *reader, Pipeline *pipeline, const Chunk *chunk)
{
    Loader *loader = reader->loader;
    const uint64_t lines_before = loader->line;
    reader->chunk = chunk;
    loader_advance(loader, chunk->text.length);
    bool may_unfold = pipeline->options.folds && reader->profile->keep & KEEP_LINES;
    Cursor at = {chunk->tokens.items, chunk->values.items};
    if (may_unfold && wants_lines(reader)) {
        at = unfold(pipeline, 0);
        may_unfold = false;
    }
    while (at.token < chunk->tokens.items + chunk->tokens.count) {
        const Token *token = at.token++;
        loader->line = lines_before + token->line;
        if (!read_token(reader, token, at.values))
            return false;
        at.values += token->width;
        if (UNLIKELY(may_unfold) && changes_place(token) && wants_lines(reader)) {
            at = unfold(pipeline, token->line);
            may_unfold = false;
        }
    }
    loader->line = lines_before + chunk->line_count;
    reader->profile->contents.has_addresses |= chunk->layout_after.addresses;
    reader->profile->contents.has_jumps |= chunk->has_jumps && loader->selected;
    return true;
}

void body_begin(Reader *reader)
{
    forget_aliases(reader);
    forget_context(reader);
    reader->awaited = ID_NONE;
}

bool body_end(Reader *reader)
{
    return drop_transfer(reader);
}
