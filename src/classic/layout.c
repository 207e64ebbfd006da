// Columns of counts, as callgrind_annotate lays them out.
#include "classic.h"

enum {
    RULE_LENGTH = 80,
    SHARE_LENGTH = sizeof " (12.34%)" - 1,
    PERCENT_DIGITS = sizeof "12.34" - 1
};

static Number count_text(Cost count)
{
    if (count == COST_ABSENT)
        return (Number){".", 1};
    return count < 0 ? number_plain(count) : number_grouped(count);
}

void columns_start(const Classic *classic, Columns *columns)
{
    for (Id i = 0; i < classic->shown.count; i++) {
        columns->highest[i] = COST_ABSENT;
        columns->lowest[i] = 0;
    }
}

void columns_measure(const Classic *classic, Columns *columns, const Cost *costs)
{
    for (Id i = 0; i < classic->shown.count; i++) {
        const Cost cost = costs[classic->shown.items[i]];
        columns->highest[i] = MAX(columns->highest[i], cost);
        columns->lowest[i] = MIN(columns->lowest[i], cost_or_zero(cost));
    }
}

void columns_settle(const Classic *classic, Columns *columns)
{
    for (Id i = 0; i < classic->shown.count; i++) {
        size_t width = 0;
        if (columns->highest[i] != COST_ABSENT) {
            width =
                MAX(count_text(columns->highest[i]).length, count_text(columns->lowest[i]).length);
            width += classic->options->show_percents ? SHARE_LENGTH : 0;
        }
        const Text name = text_of(classic->metrics.items[classic->shown.items[i]].name);
        columns->widths[i] = MAX(width, name.length);
    }
}

void classic_write_rule(const Classic *classic)
{
    write_repeated(classic->out, '-', RULE_LENGTH);
    write_char(classic->out, '\n');
}

void classic_write_titles(const Classic *classic, const Columns *columns)
{
    for (Id i = 0; i < classic->shown.count; i++) {
        const Text name = text_of(classic->metrics.items[classic->shown.items[i]].name);
        write_visible(classic->out, name);
        write_padding(classic->out, name.length, columns->widths[i] + 1);
    }
}

static void write_cost(const Classic *classic, Cost cost, Cost total, size_t width)
{
    Writer *out = classic->out;
    const Number count = count_text(cost);
    const bool percents = classic->options->show_percents;
    if (!percents || cost_or_zero(cost) == 0) {
        write_padding(out, count.length + (percents ? SHARE_LENGTH : 0U), width);
        write_number(out, count);
        write_repeated(out, ' ', percents ? SHARE_LENGTH + 1 : 1);
        return;
    }
    Number share = number_fixed(percent_of(cost, total), 2);
    if (share.length > PERCENT_DIGITS)
        share = number_fixed(percent_of(cost, total), 1);
    const size_t excess = share.length > PERCENT_DIGITS ? (size_t)share.length - PERCENT_DIGITS : 0;
    write_padding(out, count.length + SHARE_LENGTH + excess, width);
    write_number(out, count);
    write_string(out, " (");
    write_padding(out, share.length, PERCENT_DIGITS);
    write_number(out, share);
    write_string(out, "%) ");
}

void classic_write_costs(const Classic *classic, const Columns *columns, const Cost *costs)
{
    for (Id i = 0; i < classic->shown.count; i++) {
        const MetricId metric = classic->shown.items[i];
        write_cost(classic, costs ? costs[metric] : COST_ABSENT,
                   classic->metrics.items[metric].stated, columns->widths[i]);
    }
}

void classic_write_total(const Classic *classic, const Cost *costs, const char *label)
{
    Columns columns;
    columns_start(classic, &columns);
    columns_measure(classic, &columns, costs);
    columns_settle(classic, &columns);
    classic_write_rule(classic);
    classic_write_titles(classic, &columns);
    write_char(classic->out, '\n');
    classic_write_rule(classic);
    classic_write_costs(classic, &columns, costs);
    write_format(classic->out, " %s\n\n", label);
}

void classic_write_row_name(const Classic *classic, RowId row)
{
    const Names *names = classic->rows.strings;
    const RowName name = classic->rows.names.items[row];
    write_visible(classic->out, names_text(names, name.file));
    write_char(classic->out, ':');
    write_visible(classic->out, names_text(names, name.name));
}

void classic_write_row_end(const Classic *classic, RowId row)
{
    const NameId object = classic->rows.details.items[row].object;
    if (object != NAME_EMPTY) {
        write_string(classic->out, " [");
        write_visible(classic->out, names_text(classic->rows.strings, object));
        write_char(classic->out, ']');
    }
    write_char(classic->out, '\n');
}

int classic_compare_costs(const Classic *classic, const Cost *a, const Cost *b)
{
    for (Id i = 0; i < classic->sort.count; i++) {
        const MetricId metric = classic->sort.items[i].metric;
        const int order = COMPARE(classic_sort_value(b[metric]), classic_sort_value(a[metric]));
        if (order != 0)
            return order;
    }
    return 0;
}
