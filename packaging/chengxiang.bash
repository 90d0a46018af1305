# shellcheck shell=bash
# Bash completion for chengxiang. Commands, options and their choices are read from --help.

_chengxiang_offer() {
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen "$@" -- "$current")
}

# Offers what an argument's name in the help stands for: FILE.cx, DIR, or words between bars.
_chengxiang_argument() {
    case $1 in
    *FILE* | *DIR*)
        compopt -o filenames 2>/dev/null
        case $1 in
        *FILE.cx*) _chengxiang_offer -o plusdirs -f -X '!*.cx' ;;
        *FILE*) _chengxiang_offer -f ;;
        *) _chengxiang_offer -d ;;
        esac
        ;;
    *'|'*) _chengxiang_offer -W "${1//|/ }" ;;
    esac
}

# Offers the choices in an option's description, such as "text (default), json or latex".
_chengxiang_choices() {
    local words=${1##*: } list='^[a-z]+(, [a-z]+)*,? or [a-z]+$'
    while [[ $words =~ (.*)\ \([^\)]*\)(.*) ]]; do words=${BASH_REMATCH[1]}${BASH_REMATCH[2]}; done
    if [[ $words =~ $list ]]; then
        words=${words//,/}
        _chengxiang_offer -W "${words/ or / }"
    fi
}

_chengxiang() {
    local program=${1/#\~/$HOME} current=$2 previous=$3 help line options=() usage
    local option='^  ((-.), )?(--[a-z-]+) ([^ ]*) +(.*)'
    COMPREPLY=()
    if ((COMP_CWORD == 1)); then
        help=$("$program" --help 2>/dev/null | sed -n 's/^  \([a-z][a-z]*\) .*/\1/p')
        _chengxiang_offer -W "$help --help --version"
        return 0
    fi
    # Bash makes the sign of --format=json a word of its own.
    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
    help=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null) || return 0
    while IFS= read -r line; do
        [[ $line =~ $option ]] || continue
        options+=("${BASH_REMATCH[3]}")
        if [[ -n ${BASH_REMATCH[4]} && " ${BASH_REMATCH[*]:2:2} " == *" $previous "* ]]; then
            line=${BASH_REMATCH[5]}
            _chengxiang_argument "${BASH_REMATCH[4]}"
            _chengxiang_choices "$line"
            return 0
        fi
    done <<<"$help"

    usage=${help%%$'\n'*}
    if [[ $current == -* ]]; then
        _chengxiang_offer -W "${options[*]}"
    elif ((COMP_CWORD == 2)) && [[ $usage =~ [a-z]+(\|[a-z]+)+ ]]; then
        _chengxiang_argument "${BASH_REMATCH[0]}"
    elif [[ ${COMP_WORDS[1]} == help ]]; then
        _chengxiang_offer -W "$("$program" help |
            sed -n '/^Built-in/,$ s/^  //p; /^Commands:/,/^$/ s/^  \([a-z]*\).*/\1/p')"
    elif [[ $usage != *EXPR* ]]; then
        _chengxiang_argument "$usage"
        # The refusal of an unknown paper lists the bundled ones.
        [[ $usage == *PAPER* ]] && _chengxiang_offer -W \
            "$("$program" reproduce 'no such paper' 2>&1 | sed -n 's/,//g; s/.* papers are //p')"
    fi
    return 0
}

complete -F _chengxiang chengxiang
