// One table model for every format. Columns are data: each says how people see it, what programs
// call it, or both.
#ifndef CALLSIFT_OUTPUT_TABLE_H
#define CALLSIFT_OUTPUT_TABLE_H

#include "callsift/output/writer.h"

typedef enum { FORMAT_TEXT, FORMAT_JSON, FORMAT_CSV, FORMAT_MARKDOWN } TableFormat;

typedef struct {
    TableFormat format;
    unsigned columns; // of the terminal; 0 for a pipe or file, where nothing is cut
    bool colour;
    bool short_names;
} Style;

static inline bool style_is_for_people(const Style *style)
{
    return style->format == FORMAT_TEXT || style->format == FORMAT_MARKDOWN;
}

typedef enum {
    // People see these first, aligned right.
    COLUMN_COUNT,
    COLUMN_LABEL,   // an unsigned number that is no amount: a line, a part
    COLUMN_COST,    // with its share of Column.whole
    COLUMN_CHANGE,  // with its sign
    COLUMN_PERCENT, // a change, in hundredths of a percent; programs get two decimals
    COLUMN_RATIO,   // people see a percentage if Column.whole is 100
    // Then these, aligned left.
    COLUMN_BAR,    // a share of Column.whole, drawn in any text
    COLUMN_SERIES, // a sparkline; in JSON an array. Not for CSV.
    COLUMN_TEXT,
    COLUMN_NAME, // a function
    COLUMN_CODE, // a line of source
    COLUMN_PATH, // people see its end
    COLUMN_NOTE, // a sentence, which gets the room that the others leave
    COLUMN_LIST,
    COLUMN_FLAG,
} ColumnType;

enum { KEY_DEPTH = 3, RATIO_DIGITS = 6 /* for programs */ };

typedef struct {
    ColumnType type;
    const char *title;           // NULL if people do not see it
    const char *keys[KEY_DEPTH]; // the path in JSON, joined by '_' in CSV; none if programs do not
    int64_t whole;
    bool has_bar;
    bool sparse;         // JSON leaves it out where it is blank; only for a column with one key
    bool nullable;       // if it is blank, JSON has null for all columns under its first key
    bool is_minor;       // on a terminal, a later column gets the room that is left
    unsigned expendable; // on a narrow terminal the highest goes first; 0 stays
} Column;

// A value that a series lacks.
#define SERIES_GAP INT64_MIN

typedef struct {
    const int64_t *values;
    uint32_t count;
} NumberSeries;

typedef struct {
    union {
        int64_t number;
        double ratio;
        const char *text;
        const StringList *list;
        const NumberSeries *series;
    };
    bool given;           // if not: blank, or null in JSON
    uint8_t bound;        // a Bound: people see "<=", ">=" or "~" before the number
    char mark;            // people see it before the text
    uint16_t indent;      // and this many columns before that
    uint8_t place_length; // for the renderer: of " in a.c", if it has put that after a name
} Cell;

typedef struct {
    Arena *arena;
    const Style *style;
    VECTOR(Column) columns; // only those of the style's audience
    VECTOR(bool) kept;      // for every column that was declared
    VECTOR(Cell) cells;
    uint32_t next;      // the declared column that the next cell belongs to
    bool lacks_columns; // once it is rendered: the terminal had no room for some numbers
    bool is_inexact;    // no row is exact, which CSV says in a last column if it has none for that
    bool is_aside;      // as text, it is indented under the line before it, and has no titles
} Table;

Table table_new(Arena *arena, const Style *style);

// Declare all columns, then add a cell for each of them, row after row.
void table_add_column(Table *table, Column column);

// Saves growing step by step, where the number of rows is known.
static inline void table_expect_rows(Table *table, uint32_t rows)
{
    VECTOR_RESERVE(table->arena, &table->cells,
                   table->cells.count + (size_t)rows * table->columns.count);
}

static inline void table_add(Table *table, Cell cell)
{
    if (table->kept.items[table->next])
        VECTOR_PUSH(table->arena, &table->cells, cell);
    if (++table->next == table->kept.count)
        table->next = 0;
}

// Cells only point to their strings. After this the table no longer needs the originals.
void table_copy_strings(Table *table);

// Leaves the rest of the row blank.
void table_end_row(Table *table);

static inline Cell cell_number(int64_t number)
{
    return (Cell){.number = number, .given = true};
}

// NULL gives a blank.
static inline Cell cell_text(const char *text)
{
    return (Cell){.text = text, .given = text != NULL};
}

static inline Cell cell_list(const StringList *list)
{
    return (Cell){.list = list, .given = list != NULL};
}

static inline Cell cell_blank(void)
{
    return (Cell){.given = false};
}

static inline Cell cell_number_if(bool given, int64_t number)
{
    return (Cell){.number = number, .given = given};
}

// For COLUMN_PERCENT. Blank where the whole is 0, or the part beyond all measure.
Cell cell_percent(int64_t part, int64_t whole);

static inline uint32_t table_rows(const Table *table)
{
    return table->columns.count > 0 ? table->cells.count / table->columns.count : 0;
}

static inline Cell *table_cell(const Table *table, uint32_t row, uint32_t column)
{
    return &table->cells.items[(size_t)row * table->columns.count + column];
}

// A report's output: tables and remarks in text and Markdown, one object in JSON, one table in CSV.
typedef struct {
    Writer *out;
    const Style *style;
    bool started;         // for people: something was written
    const char *open_key; // for programs: that of the last table, which may yet go on
    bool has_mangled;     // people have seen a name as the compiler encodes it
    bool lacks_columns;   // as a table may
    bool has_rows;        // and whether it has any
} Document;

Document document_begin(Writer *out, const Style *style);

// In JSON the first row's fields go into the document's own object. Other formats leave it out.
void document_fields(Document *document, const Table *table);

// In JSON an array under `key`. CSV has only the table under "rows"; with no key, it is for people.
// Programs get tables that follow each other under one key, and with the same columns, as one.
void document_table(Document *document, const char *key, Table *table);

// A line for people. A heading starts a paragraph.
void document_heading(Document *document, const char *text);
void document_remark(Document *document, const char *text);

// A piece of such a line. Markdown has users' text as code, so that it mentions and links nothing.
typedef struct {
    const char *text;
    bool is_code;
    const char *address; // that Markdown links it to; or NULL
} Span;

typedef VECTOR(Span) Spans;

void document_spans(Document *document, const Spans *spans, bool is_heading);

// Lines of a diff, each of which begins with its sign, and goes on with more than backticks.
void document_hunk(Document *document, const StringList *lines);

// A heading about a function.
void document_heading_about(Document *document, const char *before, const char *name,
                            const char *after);

// Strings as an array under `key` in JSON, or as a list in Markdown, each after `label`.
void document_list(Document *document, Arena *arena, const char *key, const char *label,
                   const StringList *items);

// In Markdown, what lies between these is folded away under the title, which is not escaped.
void document_fold(Document *document, const char *title);
void document_unfold(Document *document);

void document_end(Document *document);

#endif
