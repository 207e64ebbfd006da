// Every line ends in '\n', so no loop here checks for the end of the buffer. Cost lines have a
// quick parser for the way Valgrind writes them, which leaves all else to a careful one.
#include "scan.h"

// A chunk has under 2^25 lines, so a run of counts this short cannot overflow.
enum { QUICK_DIGITS = 11, QUICK_HEX_DIGITS = 16 };

typedef struct {
    Chunk *chunk;
    ScanOptions options;
    Layout layout;
    const char *end;
    uint32_t line;
    bool alone; // the next cost line must make a token of its own
    Cost *run;  // the values of the last token, while more cost lines may join it
    Token *last;
} Scanner;

Layout layout_default(const ScanOptions *options)
{
    return (Layout){0, 1, options->keeps_lines ? 0 : NO_COLUMN, NO_COLUMN, false};
}

bool layout_equal(Layout a, Layout b)
{
    return a.events == b.events && a.positions == b.positions && a.line_column == b.line_column &&
           a.address_column == b.address_column && a.addresses == b.addresses;
}

bool layout_set_positions(Layout *layout, const ScanOptions *options, Text names)
{
    Layout new = {layout->events, 0, NO_COLUMN, NO_COLUMN, false};
    for (Text word; (word = text_take_word(&names)).length > 0; new.positions++) {
        const bool address = text_is(word, "instr"), line = text_is(word, "line");
        if (new.positions == MAX_POSITIONS || !(address || line || text_is(word, "bb")))
            return false;
        new.addresses |= address;
        if (line && options->keeps_lines)
            new.line_column = new.positions;
        if (address && options->keeps_instructions)
            new.address_column = new.positions;
    }
    if (new.positions > 0)
        *layout = new;
    return new.positions > 0;
}

static ALWAYS_INLINE Token *add_token(Scanner *scanner, TokenKind kind)
{
    Chunk *chunk = scanner->chunk;
    VECTOR_RESERVE(&chunk->arena, &chunk->tokens, chunk->tokens.count + 1);
    Token *token = scanner->last = &chunk->tokens.items[chunk->tokens.count++];
    token->kind = (uint8_t)kind;
    token->flags = 0;
    token->width = 0;
    token->line = scanner->line;
    scanner->run = NULL;
    return token;
}

// Room for the values of the next token. They count once they are added to values.count.
static ALWAYS_INLINE Cost *next_values(const Scanner *scanner)
{
    Chunk *chunk = scanner->chunk;
    VECTOR_RESERVE(&chunk->arena, &chunk->values, chunk->values.count + MAX_EVENTS);
    return chunk->values.items + chunk->values.count;
}

static ALWAYS_INLINE void widen_token(const Scanner *scanner, uint32_t width)
{
    scanner->chunk->values.count += width - scanner->last->width;
    scanner->last->width = (uint16_t)width;
}

static ALWAYS_INLINE void set_text(const Scanner *scanner, Token *token, Text text)
{
    token->text.offset = (uint32_t)(text.bytes - scanner->chunk->text.bytes);
    token->text.length = (uint32_t)text.length;
}

static Text rest_of_line(const Scanner *scanner, const char *at)
{
    return text_between(at, memchr(at, '\n', (size_t)(scanner->end - at)));
}

// ---- The careful parser

typedef struct {
    Position position;
    uint8_t flags;
} Location;

static ALWAYS_INLINE void set_column(Location *location, Layout layout, unsigned column,
                                     uint64_t value, bool relative)
{
    if (column == layout.line_column) {
        location->position.line = value;
        location->flags |= relative ? RELATIVE_LINE : 0;
    } else if (column == layout.address_column) {
        location->position.address = value;
        location->flags |= relative ? RELATIVE_ADDRESS : 0;
    }
}

static bool take_location(Text *rest, Layout layout, Location *location)
{
    *location = (Location){0};
    for (unsigned column = 0; column < layout.positions; column++) {
        Text word = text_take_word(rest);
        const bool same = text_is(word, "*");
        const bool back = text_take_prefix(&word, "-");
        const bool relative = same || back || text_take_prefix(&word, "+");
        uint64_t value = 0;
        if (!same && !(text_take_number(&word, &value) && word.length == 0))
            return false;
        set_column(location, layout, column, back ? -value : value, relative);
    }
    return true;
}

static TokenKind parse_count(Text word, Cost *count)
{
    const bool negative = text_take_prefix(&word, "-");
    uint64_t value;
    if (!text_take_number(&word, &value))
        return word.length > 0 && is_digit(word.bytes[0]) && !text_is(word, "0x") ? TOKEN_TOO_LARGE
                                                                                  : TOKEN_MALFORMED;
    if (word.length > 0)
        return TOKEN_MALFORMED;
    if (value > COST_MAX)
        return TOKEN_TOO_LARGE;
    *count = negative ? -(Cost)value : (Cost)value;
    return TOKEN_COSTS;
}

TokenKind scan_counts(Text text, Cost *counts, uint32_t most, uint32_t *width)
{
    *width = 0;
    for (Text word; (word = text_take_word(&text)).length > 0;) {
        Cost count = COST_ABSENT;
        const TokenKind kind = text_is(word, ".") ? TOKEN_COSTS : parse_count(word, &count);
        if (kind != TOKEN_COSTS)
            return kind;
        if (*width == most)
            return TOKEN_TOO_MANY_COUNTS;
        counts[(*width)++] = count;
    }
    return TOKEN_COSTS;
}

static ALWAYS_INLINE void add_located(Scanner *scanner, TokenKind kind, const Location *location,
                                      uint32_t width)
{
    Token *token = add_token(scanner, kind);
    token->position = location->position;
    token->flags = location->flags;
    widen_token(scanner, width);
}

static const char *add_line(Scanner *scanner, TokenKind kind, Text line)
{
    const bool binary = memchr(line.bytes, '\0', line.length) != NULL;
    set_text(scanner, add_token(scanner, binary ? TOKEN_MALFORMED : kind), line);
    return text_end(line) + 1;
}

static const char *scan_costs_carefully(Scanner *scanner, const char *at)
{
    const Text line = rest_of_line(scanner, at);
    Text rest = line;
    Location location;
    uint32_t width = 0;
    scanner->alone = false;
    const TokenKind kind =
        take_location(&rest, scanner->layout, &location)
            ? scan_counts(rest, next_values(scanner), scanner->layout.events, &width)
            : TOKEN_MALFORMED;
    if (kind != TOKEN_COSTS)
        return add_line(scanner, kind, line);
    add_located(scanner, TOKEN_COSTS, &location, width);
    return text_end(line) + 1;
}

// "calls=COUNT TARGET", "jump=COUNT TARGET", "jcnd=TAKEN/EXECUTED TARGET" or
// "jcnd=EXECUTED TAKEN TARGET". Some producers write more after the target, or no target.
static const char *scan_transfer_carefully(Scanner *scanner, TokenKind kind, const char *at)
{
    const Text line = rest_of_line(scanner, at);
    Text rest = line;
    text_take_until(&rest, '=');
    Text first = text_take_word(&rest), second = first;
    if (kind == TOKEN_BRANCH)
        second = memchr(first.bytes, '/', first.length) ? text_take_until(&first, '/')
                                                        : text_take_word(&rest);

    Cost *counts = next_values(scanner);
    TokenKind verdict = parse_count(first, &counts[0]);
    if (verdict == TOKEN_COSTS)
        verdict = parse_count(second, &counts[1]);
    Location target = {0};
    const bool has_target = text_trim(rest).length > 0;
    if (verdict == TOKEN_COSTS && (counts[0] < 0 || counts[1] < 0 ||
                                   (has_target && !take_location(&rest, scanner->layout, &target))))
        verdict = TOKEN_MALFORMED;
    if (verdict != TOKEN_COSTS)
        add_line(scanner, verdict, line);
    else if (kind == TOKEN_CALL || scanner->options.keeps_instructions)
        add_located(scanner, kind, &target, kind == TOKEN_BRANCH ? 2 : 1);
    return text_end(line) + 1;
}

// ---- The quick parser. Each function returns where it stopped, or NULL to decline the line.

static ALWAYS_INLINE const char *quick_decimal(const char *at, uint64_t *value)
{
    const char *start = at;
    uint64_t number = (unsigned char)*at - (unsigned)'0';
    if (number > 9)
        return NULL;
    for (unsigned digit; (digit = (unsigned char)*++at - (unsigned)'0') <= 9;)
        number = number * 10 + digit;
    *value = number;
    return at - start <= QUICK_DIGITS ? at : NULL;
}

static const char *quick_hex(const char *at, uint64_t *value)
{
    const char *start = at;
    uint64_t number = 0;
    for (int digit; (digit = hex_digit_value(*at)) >= 0; at++)
        number = number << 4 | (unsigned)digit;
    *value = number;
    return at > start && at - start <= QUICK_HEX_DIGITS ? at : NULL;
}

static ALWAYS_INLINE const char *quick_location(const char *at, Layout layout, Location *location)
{
    *location = (Location){0};
    for (unsigned column = 0;;) {
        const char first = *at;
        uint64_t value = 0;
        if (first == '*')
            at++;
        else if (first == '0' && at[1] == 'x')
            at = quick_hex(at + 2, &value);
        else
            at = quick_decimal(at + (first == '+' || first == '-'), &value);
        if (!at)
            return NULL;
        set_column(location, layout, column, first == '-' ? -value : value, first < '0');
        if (++column == layout.positions)
            return at;
        if (*at++ != ' ')
            return NULL;
    }
}

// Whether a line is at the same kept position as the one before it.
static ALWAYS_INLINE bool stays(const Location *location, Layout layout)
{
    return layout.address_column == NO_COLUMN &&
           (layout.line_column == NO_COLUMN ||
            (location->flags != 0 && location->position.line == 0));
}

static ALWAYS_INLINE const char *quick_costs(Scanner *scanner, const char *at)
{
    const Layout layout = scanner->layout;
    Location location;
    if (!(at = quick_location(at, layout, &location)))
        return NULL;
    const bool joins = scanner->run && stays(&location, layout);
    Cost *sums = joins ? scanner->run : next_values(scanner);
    const uint32_t summed = joins ? scanner->last->width : 0;

    Cost counts[MAX_EVENTS];
    uint32_t width = 0;
    while (at && *at == ' ' && *++at != '\n') {
        uint64_t count = 0;
        at = width < layout.events ? quick_decimal(at, &count) : NULL;
        if (at) {
            counts[width] = (Cost)count;
            sums[width] = (width < summed ? sums[width] : 0) + (Cost)count;
            width++;
        }
    }
    if (UNLIKELY(!at || *at != '\n')) {
        for (uint32_t i = 0; i < width; i++)
            sums[i] -= counts[i];
        return NULL;
    }
    if (!joins) {
        add_located(scanner, TOKEN_COSTS, &location, width);
        // A line without counts may not move the position, so no later line can rely on it.
        scanner->run = scanner->alone || width == 0 ? NULL : sums;
        scanner->alone = false;
    } else if (width > summed) {
        widen_token(scanner, width);
    }
    return at + 1;
}

static ALWAYS_INLINE const char *quick_transfer(Scanner *scanner, TokenKind kind, const char *at)
{
    uint64_t count, executed = 0;
    Location target;
    at = quick_decimal(at, &count);
    if (at && kind == TOKEN_BRANCH)
        at = *at == '/' ? quick_decimal(at + 1, &executed) : NULL;
    if (!at || *at != ' ' || !(at = quick_location(at + 1, scanner->layout, &target)))
        return NULL;
    at += *at == ' ';
    if (*at != '\n')
        return NULL;
    if (kind == TOKEN_CALL || scanner->options.keeps_instructions) {
        Cost *values = next_values(scanner);
        values[0] = (Cost)(kind == TOKEN_BRANCH ? executed : count);
        values[1] = (Cost)count;
        add_located(scanner, kind, &target, kind == TOKEN_BRANCH ? 2 : 1);
    }
    return at + 1;
}

// ---- Lines by kind

static ALWAYS_INLINE const char *scan_transfer(Scanner *scanner, TokenKind kind, const char *line,
                                               size_t key_length)
{
    const char *next = quick_transfer(scanner, kind, line + key_length);
    scanner->alone |= kind == TOKEN_CALL;
    return next ? next : scan_transfer_carefully(scanner, kind, line);
}

// "(ID)", "(ID) NAME" or "NAME"
static const char *scan_spelled_name(Scanner *scanner, TokenKind kind, const char *line,
                                     const char *at)
{
    const Text rest = rest_of_line(scanner, at);
    if (memchr(rest.bytes, '\0', rest.length))
        return add_line(scanner, TOKEN_MALFORMED, text_between(line, text_end(rest)));
    Token *token = add_token(scanner, kind);
    Text name = text_trim(rest), after_id = name;
    if (text_take_prefix(&after_id, "(") && text_take_decimal(&after_id, &token->text.id) &&
        text_take_prefix(&after_id, ")")) {
        token->flags = HAS_ID;
        name = text_trim(after_id);
    }
    set_text(scanner, token, name);
    token->text.hash = hash_bytes(scanner->options.name_seed, name.bytes, name.length);
    return text_end(rest) + 1;
}

static ALWAYS_INLINE const char *scan_name(Scanner *scanner, TokenKind kind, const char *line,
                                           size_t key_length)
{
    const char *at = line + key_length;
    uint64_t id = 0;
    const char *after = *at == '(' ? quick_decimal(at + 1, &id) : NULL;
    if (!after || after[0] != ')' || after[1] != '\n')
        return scan_spelled_name(scanner, kind, line, at);
    Token *token = add_token(scanner, kind);
    token->flags = HAS_ID;
    token->text.id = id;
    token->text.offset = token->text.length = 0;
    return after + 2;
}

static const char *scan_other(Scanner *scanner, const char *at)
{
    const Text line = rest_of_line(scanner, at);
    Text rest = text_trim(line);
    if (rest.length == 0 || at[0] == '#' || text_starts_with(rest, "bb=") ||
        text_starts_with(rest, "ln=") || text_starts_with(rest, "rec="))
        return text_end(line) + 1;
    if (is_blank(at[0]) && (is_digit(rest.bytes[0]) || strchr("+-*", rest.bytes[0])))
        return scan_costs_carefully(scanner, at);

    if (text_take_prefix(&rest, "positions:")) {
        layout_set_positions(&scanner->layout, &scanner->options, rest);
    } else if (text_take_prefix(&rest, "events:")) {
        scanner->layout.events = 0;
        while (text_take_word(&rest).length > 0 && scanner->layout.events < MAX_EVENTS)
            scanner->layout.events++;
    } else if (text_starts_with(rest, "version:")) {
        // Another file begins, and its positions are the default until it says otherwise.
        const uint16_t events = scanner->layout.events;
        scanner->layout = layout_default(&scanner->options);
        scanner->layout.events = events;
    }
    return add_line(scanner, TOKEN_HEADER, line);
}

// The line's '\n' matches no key, so this never reads past it.
static ALWAYS_INLINE bool has_key(const char *line, const char *key)
{
    for (size_t i = 1; key[i] != '\0'; i++)
        if (line[i] != key[i])
            return false;
    return true;
}

static ALWAYS_INLINE const char *scan_call_line(Scanner *scanner, const char *at)
{
    if (has_key(at, "cfn="))
        return scan_name(scanner, TOKEN_CALLEE, at, 4);
    if (has_key(at, "calls="))
        return scan_transfer(scanner, TOKEN_CALL, at, 6);
    if (has_key(at, "cfi=") || has_key(at, "cfl="))
        return scan_name(scanner, TOKEN_CALLEE_FILE, at, 4);
    if (has_key(at, "cob="))
        return scan_name(scanner, TOKEN_CALLEE_OBJECT, at, 4);
    return scan_other(scanner, at);
}

static ALWAYS_INLINE const char *scan_function_line(Scanner *scanner, const char *at)
{
    if (has_key(at, "fn="))
        return scan_name(scanner, TOKEN_FUNCTION, at, 3);
    if (has_key(at, "fl="))
        return scan_name(scanner, TOKEN_FILE, at, 3);
    if (has_key(at, "fi=") || has_key(at, "fe="))
        return scan_name(scanner, TOKEN_INLINED_FILE, at, 3);
    if (has_key(at, "frfn="))
        return scan_name(scanner, TOKEN_OTHER_FUNCTION, at, 5);
    return scan_other(scanner, at);
}

static ALWAYS_INLINE const char *scan_jump_line(Scanner *scanner, const char *at)
{
    if (has_key(at, "jcnd="))
        return scan_transfer(scanner, TOKEN_BRANCH, at, 5);
    if (has_key(at, "jump="))
        return scan_transfer(scanner, TOKEN_JUMP, at, 5);
    if (has_key(at, "jfi="))
        return scan_name(scanner, TOKEN_OTHER_FILE, at, 4);
    if (has_key(at, "jfn="))
        return scan_name(scanner, TOKEN_OTHER_FUNCTION, at, 4);
    return scan_other(scanner, at);
}

static ALWAYS_INLINE const char *scan_line(Scanner *scanner, const char *at)
{
    const char first = *at;
    if (first >= '*' && first <= '9') {
        const char *next = quick_costs(scanner, at);
        return next ? next : scan_costs_carefully(scanner, at);
    }
    if (first == 'c')
        return scan_call_line(scanner, at);
    if (first == 'f')
        return scan_function_line(scanner, at);
    if (first == '\n')
        return at + 1;
    if (first == 'j')
        return scan_jump_line(scanner, at);
    if (first == 'o' && has_key(at, "ob="))
        return scan_name(scanner, TOKEN_OBJECT, at, 3);
    return scan_other(scanner, at);
}

void scan_chunk(Chunk *chunk, const ScanOptions *options)
{
    const char *at = chunk->text.bytes;
    Scanner scanner = {chunk, *options, chunk->layout_before, at + chunk->text.length,
                       .alone = true};
    chunk->tokens.count = chunk->values.count = 0;
    next_values(&scanner);
    while (at < scanner.end) {
        scanner.line++;
        at = scan_line(&scanner, at);
    }
    chunk->line_count = scanner.line;
    chunk->layout_after = scanner.layout;
}
