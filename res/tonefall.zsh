#compdef tonefall
# Completion of tonefall for zsh. The build fills in the tables from the table of options.

local -a subcommands flags
# begin generated zsh-tables
# end generated

_tonefall_command_or_file() {
  _describe command subcommands
  _files
}

_arguments -S $flags '1: :_tonefall_command_or_file' '*:file:_files'
