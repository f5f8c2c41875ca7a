#compdef tonefall
# Completion of tonefall for zsh. The build fills in the tables from the table of options.

local -a commands flags
# begin generated zsh-tables
# end generated

_tonefall_command_or_file() {
  _alternative 'commands:command:_describe command commands' 'files:file:_files'
}

_arguments -S $flags '1: :_tonefall_command_or_file' '*:file:_files'
