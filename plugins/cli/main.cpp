#include "program.h"

int main(int count, char** words) { return arris::cli::run_program({words, words + count}); }
