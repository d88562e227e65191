/* The text of --help. */
#include "config/options.h"

#include <string.h>

enum { SCREEN_COLUMNS = 80, CHOICES_COLUMN = 24 };

static void print_choices(const Option *option, FILE *stream) {
    int column = fprintf(stream, "%*s%s%s", CHOICES_COLUMN, "", option->choices[0],
                         option->kind == VALUE_SET ? "" : " (the default)");
    for (const char *const *choice = option->choices + 1; *choice; choice++) {
        column += fprintf(stream, ",");
        if (column + strlen(" ,") + strlen(*choice) > SCREEN_COLUMNS)
            column = fprintf(stream, "\n%*s", CHOICES_COLUMN - 1, "") - 1;
        column += fprintf(stream, " %s", *choice);
    }
    fputc('\n', stream);
}

static void print_option_help(const Option *option, FILE *stream) {
    char letter[4] = "", form[32];
    if (option->letter) snprintf(letter, sizeof letter, "-%c,", option->letter);
    snprintf(form, sizeof form, "--%s%s%s", option->name, option->placeholder ? "=" : "",
             option->placeholder ? option->placeholder : "");
    if (option->heading) fprintf(stream, "\n%s:\n", option->heading);
    fprintf(stream, "  %-3s %-17s %s\n", letter, form, option->help);
    if (option->choices) print_choices(option, stream);
}

void config_print_help(FILE *stream) {
    fputs("Usage: xhpcg [OPTION]... [NX NY NZ [SECONDS]] [FILE]\n"
          "Runs the HPCG 3.1 benchmark and writes its report.\n\n"
          "With no size on the command line, hpcg.dat in this folder is read. The command\n"
          "line wins over the file. A size without seconds means the quick path.\n",
          stream);
    for (OptionId id = 0; id < OPTIONS; id++) print_option_help(&option_table[id], stream);
    fputs("\nAn official run:\n"
          "  mpirun -np 8 xhpcg --memory=25% --rt=1800\n\n"
          "Exit status: 0 for a valid run, 1 for an invalid or failed one, 2 for refused\n"
          "input.\n",
          stream);
}
