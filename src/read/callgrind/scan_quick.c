// The loop that nearly all of a profile goes through. It is compiled once for each common layout,
// and all of its state stays in one local variable, so that the compiler can keep it in registers.
// Each take_ function returns where it stopped, or NULL to decline the line.
#include "scanner.h"

// A chunk has under 2^25 lines, so a run of counts this short cannot overflow.
enum { QUICK_DIGITS = 11, QUICK_HEX_DIGITS = 16 };

// A line, or a call with its cost line, adds at most three tokens, and so their values.
enum { TOKENS_PER_LINE = 3, VALUES_PER_LINE = 2 * MAX_EVENTS + 1 };

typedef struct {
    Layout layout;
    const Chunk *chunk;
    const char *end;
    uint64_t seed;
    uint32_t line;
    Token *token; // the next to fill
    Cost *values;

    // The run of self costs that is being summed
    Cost *sums;
    uint32_t run_line; // its first; 0 if there is no run
    uint32_t run_width;
    Location run_location;
} Quick;

static ALWAYS_INLINE const char *take_decimal(const char *at, uint64_t *value)
{
    const char *start = at;
    uint64_t number = (unsigned char)*at - (unsigned)'0';
    if (UNLIKELY(number > 9))
        return NULL;
    for (unsigned digit; (digit = (unsigned char)*++at - (unsigned)'0') <= 9;)
        number = number * 10 + digit;
    *value = number;
    return UNLIKELY(at - start > QUICK_DIGITS) ? NULL : at;
}

static ALWAYS_INLINE const char *take_hex(const char *at, uint64_t *value)
{
    const char *start = at;
    uint64_t number = 0;
    for (int digit; (digit = hex_digit_value(*at)) >= 0; at++)
        number = number << 4 | (unsigned)digit;
    *value = number;
    return at > start && at - start <= QUICK_HEX_DIGITS ? at : NULL;
}

static ALWAYS_INLINE const char *take_position(const char *at, Layout layout, unsigned column,
                                               Location *location)
{
    const char first = *at;
    uint64_t value = 0;
    if (first == '*')
        at++;
    else if (layout.positions > 1 && first == '0' && at[1] == 'x')
        at = take_hex(at + 2, &value);
    else
        at = take_decimal(at + (first == '+' || first == '-'), &value);
    location_set(location, layout, column, first == '-' ? -value : value, first < '0');
    return at;
}

static ALWAYS_INLINE const char *take_location(const char *at, Layout layout, Location *location)
{
    *location = (Location){0};
    at = take_position(at, layout, 0, location);
    for (unsigned column = 1; column < layout.positions; column++)
        at = at && *at == ' ' ? take_position(at + 1, layout, column, location) : NULL;
    return at;
}

typedef enum { SKIP, STORE, ADD, SUBTRACT } Use;

// The rest of a cost line. Whatever it returns, it has used *width counts.
static ALWAYS_INLINE const char *take_counts(const char *at, Layout layout, Use use, Cost *counts,
                                             uint32_t *width)
{
    for (*width = 0; *at == ' '; ++*width) {
        uint64_t count = 0;
        const char *after = take_decimal(++at, &count);
        if (UNLIKELY(!after || *width == layout.events))
            break;
        if (use != SKIP)
            counts[*width] = (use == STORE ? 0 : counts[*width]) +
                             (use == SUBTRACT ? -(Cost)count : (Cost)count);
        at = after;
    }
    return UNLIKELY(*at != '\n') ? NULL : at + 1;
}

static ALWAYS_INLINE Token *add_token(Quick *quick, TokenKind kind, uint8_t flags, uint32_t width,
                                      uint32_t line)
{
    Token *token = quick->token++;
    token->kind = (uint8_t)kind;
    token->flags = flags;
    token->width = (uint16_t)width;
    token->line = line;
    quick->values += width;
    return token;
}

static ALWAYS_INLINE void end_run(Quick *quick)
{
    if (quick->run_line == 0)
        return;
    for (uint32_t i = 0; i < quick->run_width; i++) {
        quick->values[i] = quick->sums[i];
        quick->sums[i] = 0;
    }
    add_token(quick, TOKEN_COSTS, quick->run_location.flags, quick->run_width, quick->run_line)
        ->position = quick->run_location.position;
    quick->run_line = quick->run_width = 0;
}

static ALWAYS_INLINE bool keeps_positions(Layout layout)
{
    return layout.line_column != NO_COLUMN || layout.address_column != NO_COLUMN;
}

// A line without counts may not move the position, so no later line can rely on it.
static ALWAYS_INLINE bool continues_run(const Quick *quick, const Location *location)
{
    return !keeps_positions(quick->layout) ||
           (quick->layout.address_column == NO_COLUMN && location->flags != 0 &&
            location->position.line == 0 && quick->run_width > 0);
}

static ALWAYS_INLINE const char *take_self_costs(Quick *quick, const char *at)
{
    Location location;
    uint32_t width;
    at = take_location(at, quick->layout, &location);
    if (UNLIKELY(!at))
        return NULL;
    if (!continues_run(quick, &location)) {
        end_run(quick);
        quick->run_location = location;
    }
    const char *next = take_counts(at, quick->layout, ADD, quick->sums, &width);
    if (UNLIKELY(!next))
        return take_counts(at, quick->layout, SUBTRACT, quick->sums, &width);
    quick->run_line = quick->run_line != 0 ? quick->run_line : quick->line;
    quick->run_width = MAX(quick->run_width, width);
    return next;
}

// The rest of a "calls=", "jump=" or "jcnd=" line after its counts.
static ALWAYS_INLINE const char *take_target(const char *at, Layout layout, Location *target)
{
    at = at && *at == ' ' ? take_location(at + 1, layout, target) : NULL;
    if (UNLIKELY(!at))
        return NULL;
    at += *at == ' ';
    return *at == '\n' ? at + 1 : NULL;
}

// A "calls=" line and the cost line after it. Where positions do not matter, the run goes on.
static ALWAYS_INLINE const char *take_call(Quick *quick, const char *at)
{
    uint64_t count = 0;
    Location target = {0}, location;
    uint32_t width;
    at = take_target(take_decimal(at, &count), quick->layout, &target);
    at = at && at < quick->end ? take_location(at, quick->layout, &location) : NULL;
    if (UNLIKELY(!at))
        return NULL;
    if (keeps_positions(quick->layout))
        end_run(quick);
    at = take_counts(at, quick->layout, quick->layout.skips_calls ? SKIP : STORE, quick->values + 1,
                     &width);
    if (UNLIKELY(!at))
        return NULL;
    quick->line++;
    if (quick->layout.skips_calls) {
        // The caller still gets its row.
        quick->run_line = quick->run_line != 0 ? quick->run_line : quick->line;
    } else if (quick->layout.keeps_targets) {
        quick->values[0] = (Cost)count;
        add_token(quick, TOKEN_CALL, target.flags, 1, quick->line - 1)->position = target.position;
        add_token(quick, TOKEN_COSTS, location.flags, width, quick->line)->position =
            location.position;
    } else {
        quick->values[0] = (Cost)count;
        add_token(quick, TOKEN_WHOLE_CALL, location.flags, width + 1, quick->line)->position =
            location.position;
    }
    return at;
}

static ALWAYS_INLINE const char *take_jump(const Quick *quick, const char *at, bool conditional)
{
    uint64_t count;
    at = take_decimal(at, &count);
    if (conditional)
        at = at && *at == '/' ? take_decimal(at + 1, &count) : NULL;
    return take_target(at, quick->layout, &(Location){0});
}

// "(ID)" or "(ID) NAME"
static ALWAYS_INLINE const char *take_name(Quick *quick, TokenKind kind, const char *at)
{
    uint64_t id = 0;
    at = *at == '(' ? take_decimal(at + 1, &id) : NULL;
    if (UNLIKELY(!at || *at++ != ')'))
        return NULL;
    Text name = {at, 0};
    if (*at != '\n') {
        // A NUL ends the search early, and gets the line declined.
        const char *end = strchr(at, '\n');
        if (UNLIKELY(!end || at[0] != ' ' || is_blank(at[1]) || is_blank(end[-1])))
            return NULL;
        name = text_between(at + 1, end);
        at = end;
    }
    if (kind < TOKEN_CALLEE_OBJECT)
        end_run(quick);
    Token *token = add_token(quick, kind, HAS_ID, 0, quick->line);
    token->text.id = id;
    token_set_text(token, quick->chunk, name);
    if (name.length > 0)
        token->text.hash = hash_bytes(quick->seed, name.bytes, name.length);
    return at + 1;
}

// The chunk has room after its end for any key.
#define HAS_KEY(at, key) (memcmp(at, key, sizeof(key) - 1) == 0)

static ALWAYS_INLINE const char *take_call_line(Quick *quick, const char *at)
{
    if (HAS_KEY(at, "cfn="))
        return take_name(quick, TOKEN_CALLEE, at + 4);
    if (HAS_KEY(at, "calls="))
        return take_call(quick, at + 6);
    if (HAS_KEY(at, "cfi=") || HAS_KEY(at, "cfl=") || HAS_KEY(at, "cob="))
        return take_name(quick, at[1] == 'f' ? TOKEN_CALLEE_FILE : TOKEN_CALLEE_OBJECT, at + 4);
    return NULL;
}

static ALWAYS_INLINE const char *take_line(Quick *quick, const char *at)
{
    const char first = *at;
    if (first >= '*' && first <= '9')
        return take_self_costs(quick, at);
    if (first == 'c')
        return take_call_line(quick, at);
    if (first == '\n')
        return at + 1;
    if (HAS_KEY(at, "fn="))
        return take_name(quick, TOKEN_FUNCTION, at + 3);
    if (HAS_KEY(at, "fi=") || HAS_KEY(at, "fe=") || HAS_KEY(at, "fl="))
        return take_name(quick, at[1] == 'l' ? TOKEN_FILE : TOKEN_INLINED_FILE, at + 3);
    if (HAS_KEY(at, "jcnd=") || HAS_KEY(at, "jump="))
        return quick->layout.address_column == NO_COLUMN ? take_jump(quick, at + 5, at[1] == 'c')
                                                         : NULL;
    return NULL;
}

static ALWAYS_INLINE void scan_in_layout(Scanner *scanner, Layout layout)
{
    Chunk *chunk = scanner->chunk;
    const char *at = scanner->at;
    Quick quick = {layout,        chunk,
                   scanner->end,  scanner->options->name_seed,
                   scanner->line, .sums = scanner->sums};
    for (bool declined = false; at < quick.end && !declined;) {
        VECTOR_RESERVE(&chunk->arena, &chunk->tokens, chunk->tokens.count + 64 * TOKENS_PER_LINE);
        VECTOR_RESERVE(&chunk->arena, &chunk->values, chunk->values.count + 4 * VALUES_PER_LINE);
        quick.token = chunk->tokens.items + chunk->tokens.count;
        quick.values = chunk->values.items + chunk->values.count;
        // As many lines as surely fit, with one to spare for the end of the run.
        const uint32_t token_room =
            (chunk->tokens.capacity - chunk->tokens.count) / TOKENS_PER_LINE;
        const uint32_t value_room =
            (chunk->values.capacity - chunk->values.count) / (2U * layout.events + 1);
        for (uint32_t left = MIN(token_room, value_room) - 1; left > 0 && at < quick.end; left--) {
            quick.line++;
            const char *next = take_line(&quick, at);
            if (UNLIKELY(!next)) {
                quick.line--;
                declined = true;
                break;
            }
            at = next;
        }
        if (declined || at == quick.end)
            end_run(&quick);
        chunk->tokens.count = (uint32_t)(quick.token - chunk->tokens.items);
        chunk->values.count = (uint32_t)(quick.values - chunk->values.items);
    }
    scanner->at = at;
    scanner->line = quick.line;
}

// The layout again, but with constants that the compiler can build in.
#define FIXED(positions, line_column, skips_calls)                                                 \
    ((Layout){layout.events, positions, line_column, NO_COLUMN, layout.addresses, skips_calls,     \
              false})

void scan_quickly(Scanner *scanner)
{
    const Layout layout = scanner->layout;
    if (layout_equal(layout, FIXED(1, NO_COLUMN, true)))
        scan_in_layout(scanner, FIXED(1, NO_COLUMN, true));
    else if (layout_equal(layout, FIXED(1, NO_COLUMN, false)))
        scan_in_layout(scanner, FIXED(1, NO_COLUMN, false));
    else if (layout_equal(layout, FIXED(1, 0, false)))
        scan_in_layout(scanner, FIXED(1, 0, false));
    else if (layout_equal(layout, FIXED(2, NO_COLUMN, layout.skips_calls)))
        scan_in_layout(scanner, FIXED(2, NO_COLUMN, layout.skips_calls));
    else
        scan_in_layout(scanner, layout);
}
