#include "callsift/base/qualified.h"
#include "callsift/output/escape.h"
#include "renderers.h"

// Programs may rely on the fields of a schema for as long as callsift lives.
enum { JSON_SCHEMA = 1 };

Table table_new(Arena *arena, const Style *style)
{
    return (Table){.arena = arena, .style = style};
}

void table_add_column(Table *table, Column column)
{
    const bool kept = (style_is_for_people(table->style) ? column.title : column.keys[0]) != NULL;
    VECTOR_PUSH(table->arena, &table->kept, kept);
    if (kept)
        VECTOR_PUSH(table->arena, &table->columns, column);
}

void table_copy_strings(Table *table)
{
    for (Id i = 0; i < table->cells.count; i++) {
        Cell *cell = &table->cells.items[i];
        const ColumnType type = table->columns.items[i % table->columns.count].type;
        if (cell->given && type == COLUMN_LIST) {
            for (Id k = 0; k < cell->list->count; k++)
                cell->list->items[k] = text_copy(table->arena, text_of(cell->list->items[k]));
        } else if (cell->given && type >= COLUMN_TEXT && type <= COLUMN_NOTE) {
            cell->text = text_copy(table->arena, text_of(cell->text));
        }
    }
}

void table_end_row(Table *table)
{
    while (table->next != 0)
        table_add(table, cell_blank());
}

Cell cell_percent(int64_t part, int64_t whole)
{
    const double hundredths = 100 * percent_of(part, whole);
    if (whole == 0 || hundredths > 1e15 || hundredths < -1e15)
        return cell_blank();
    return cell_number((int64_t)(hundredths + (hundredths < 0 ? -0.5 : 0.5)));
}

Document document_begin(Writer *out, const Style *style)
{
    if (style->format == FORMAT_JSON)
        write_format(out, "{\"schema\":%d", JSON_SCHEMA);
    return (Document){out, .style = style};
}

static void close_table(Document *document)
{
    if (document->open_key && document->style->format == FORMAT_JSON)
        write_char(document->out, ']');
    document->open_key = NULL;
    document->has_rows = false;
}

void document_fields(Document *document, const Table *table)
{
    if (document->style->format != FORMAT_JSON)
        return;
    close_table(document);
    write_char(document->out, ',');
    render_json_fields(document->out, table, 0);
}

static void write_for_programs(Document *document, const char *key, const Table *table)
{
    Writer *out = document->out;
    const bool goes_on = document->open_key && string_equal(document->open_key, key);
    if (!goes_on)
        close_table(document);
    document->open_key = key;
    if (document->style->format == FORMAT_CSV) {
        if (string_equal(key, "rows"))
            render_csv(out, table, !goes_on);
        return;
    }
    if (!goes_on)
        write_format(out, ",\"%s\":[", key);
    for (uint32_t row = 0; row < table_rows(table) && !writer_stopped(out); row++) {
        write_string(out, document->has_rows ? ",{" : "{");
        render_json_fields(out, table, row);
        write_char(out, '}');
        document->has_rows = true;
    }
}

static void start_paragraph(Document *document)
{
    if (document->started)
        write_char(document->out, '\n');
    document->started = true;
}

static bool has_mangled_name(const Table *table)
{
    for (uint32_t column = 0; column < table->columns.count; column++) {
        if (table->columns.items[column].type != COLUMN_NAME)
            continue;
        for (uint32_t row = 0, rows = table_rows(table); row < rows; row++) {
            const Cell *cell = table_cell(table, row, column);
            if (cell->given && cell->text[0] == '_' && name_is_mangled(text_of(cell->text)))
                return true;
        }
    }
    return false;
}

void document_table(Document *document, const char *key, Table *table)
{
    const Style *style = document->style;
    if (!style_is_for_people(style) && key) {
        write_for_programs(document, key, table);
    } else if (style_is_for_people(style) && table_rows(table) > 0) {
        document->has_mangled = document->has_mangled || has_mangled_name(table);
        if (!table->is_aside || style->format != FORMAT_TEXT)
            start_paragraph(document);
        (style->format == FORMAT_TEXT ? render_text : render_markdown)(document->out, table);
        document->lacks_columns |= table->lacks_columns;
    }
}

// On a terminal, breaks the line at spaces.
static void write_wrapped(Writer *out, Text text, size_t columns)
{
    while (columns > 0 && text_columns(text) > columns) {
        Text head = text_head(text, MAX(columns, 2));
        const char *space = text_find_last(head, ' ');
        if (space && space > head.bytes + head.length / 2)
            head = text_between(head.bytes, space);
        write_text(out, head);
        write_char(out, '\n');
        text = text_trim(text_from(text, head.length));
    }
    write_text(out, text);
}

static void write_address(Writer *out, const char *address)
{
    for (const char *c = address; *c != '\0'; c++) {
        if (is_word_byte(*c) || strchr("-.:/#%", *c))
            write_char(out, *c);
        else
            write_format(out, "%%%02X", (unsigned char)*c);
    }
}

static void write_markdown_span(Writer *out, const Span *span)
{
    write_string(out, span->address ? "[" : "");
    (span->is_code ? write_markdown_code : write_markdown_text)(out, text_of(span->text));
    if (span->address) {
        write_string(out, "](");
        write_address(out, span->address);
        write_char(out, ')');
    }
}

void document_spans(Document *document, const Spans *spans, bool is_heading)
{
    const Style *style = document->style;
    Writer *out = document->out;
    if (!style_is_for_people(style))
        return;
    if (is_heading || style->format == FORMAT_MARKDOWN)
        start_paragraph(document);
    document->started = true;
    if (style->format == FORMAT_MARKDOWN) {
        write_string(out, is_heading ? "**" : "");
        for (Id i = 0; i < spans->count; i++)
            write_markdown_span(out, &spans->items[i]);
        write_string(out, is_heading ? "**\n" : "\n");
        return;
    }
    Buffer line = {.arena = out->buffer.arena};
    for (Id i = 0; i < spans->count; i++)
        buffer_add_string(&line, spans->items[i].text);
    write_string(out, is_heading && style->colour ? "\033[1m" : "");
    write_wrapped(out, text_printable(line.arena, buffer_text(&line)), style->columns);
    write_string(out, is_heading && style->colour ? "\033[m\n" : "\n");
    arena_release(line.arena, line.bytes);
}

void document_heading(Document *document, const char *text)
{
    document_spans(document, &(Spans){&(Span){text}, 1}, true);
}

void document_remark(Document *document, const char *text)
{
    document_spans(document, &(Spans){&(Span){text}, 1}, false);
}

void document_heading_about(Document *document, const char *before, const char *name,
                            const char *after)
{
    document_spans(document, &(Spans){(Span[]){{before}, {name, true}, {after}}, 3}, true);
}

void document_hunk(Document *document, const StringList *lines)
{
    enum { INDENT = 4 };
    const Style *style = document->style;
    Writer *out = document->out;
    const bool is_markdown = style->format == FORMAT_MARKDOWN;
    if (lines->count == 0 || !style_is_for_people(style))
        return;
    if (is_markdown) {
        start_paragraph(document);
        write_string(out, FENCE "diff\n");
    }
    for (Id i = 0; i < lines->count; i++) {
        const Text line = text_printable(out->buffer.arena, text_of(lines->items[i]));
        const bool has_colour = style->colour && !is_markdown && line.bytes[0] != ' ';
        write_repeated(out, ' ', is_markdown ? 0 : INDENT);
        if (has_colour)
            write_string(out, line.bytes[0] == '+' ? "\033[32m" : "\033[31m");
        write_text(out, style->columns > INDENT ? text_head(line, style->columns - INDENT) : line);
        write_string(out, has_colour ? "\033[m\n" : "\n");
    }
    write_string(out, is_markdown ? FENCE "\n" : "");
}

void document_list(Document *document, Arena *arena, const char *key, const char *label,
                   const StringList *items)
{
    Table table = table_new(arena, document->style);
    table_add_column(&table, (Column){COLUMN_LIST, NULL, {key}});
    table_add(&table, cell_list(items));
    document_fields(document, &table);
    for (Id i = 0; i < items->count && document->style->format == FORMAT_MARKDOWN; i++) {
        if (i == 0)
            start_paragraph(document);
        write_format(document->out, "- %s", label);
        write_markdown_text(document->out, text_of(items->items[i]));
        write_char(document->out, '\n');
    }
}

void document_fold(Document *document, const char *title)
{
    if (document->style->format != FORMAT_MARKDOWN)
        return;
    start_paragraph(document);
    write_format(document->out, FOLD_START "<summary>%s</summary>\n", title);
}

void document_unfold(Document *document)
{
    if (document->style->format == FORMAT_MARKDOWN)
        write_string(document->out, "\n" FOLD_END "\n");
}

void document_end(Document *document)
{
    if (document->lacks_columns)
        document_remark(document,
                        "Some columns did not fit; a wider terminal or a pipe has them all.");
    close_table(document);
    if (document->style->format == FORMAT_JSON)
        write_string(document->out, "}\n");
    // Otherwise a report that is appended to this one would continue its last table.
    if (document->style->format == FORMAT_MARKDOWN)
        write_char(document->out, '\n');
}
