# Completion of tonefall for bash. The build fills in the tables from the table of options.
# shellcheck shell=bash

_tonefall() {
    local -A flags=() values=()
    # begin generated bash-tables
    # end generated

    local typed=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]}
    # bash splits --colormap=gray into three words.
    if [[ $typed == = ]]; then
        typed=
    elif [[ $before == = ]]; then
        before=${COMP_WORDS[COMP_CWORD - 2]}
    fi

    local command=view
    if ((COMP_CWORD > 1)) && [[ ${COMP_WORDS[1]} && ${flags[${COMP_WORDS[1]}]-} ]]; then
        command=${COMP_WORDS[1]}
    fi

    local offer=FILE
    if [[ $before && ${values[$before]+takes a value} ]]; then
        offer=${values[$before]}
    elif [[ $typed == -* ]]; then
        offer=${flags[$command]}
    elif ((COMP_CWORD == 1)) && compgen -W "${!flags[*]}" -- "$typed" >/dev/null; then
        offer="${!flags[*]}"
        mapfile -t COMPREPLY < <(compgen -f -W "$offer" -- "$typed")
        return
    fi

    COMPREPLY=()
    case $offer in
    FILE) compopt -o default 2>/dev/null ;;
    DIR) compopt -o dirnames 2>/dev/null ;;
    *) mapfile -t COMPREPLY < <(compgen -W "$offer" -- "$typed") ;;
    esac
    return 0
}

complete -o filenames -F _tonefall tonefall
