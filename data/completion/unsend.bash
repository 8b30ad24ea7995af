# shellcheck shell=bash
# Completion for unsend and unsend-cli. Commands and options are read from their own help.

_unsend() {
  # shellcheck disable=SC2034  # _init_completion sets them all
  local cur prev words cword split
  _init_completion -s || return

  local help=("$1") choices
  if [[ ${1##*/} == unsend-cli ]]; then
    if ((cword == 1)); then
      choices=$("$1" --help | sed -nE 's/^  ([a-z-]+) .*/\1/p')
      mapfile -t COMPREPLY < <(compgen -W "$choices --help --version" -- "$cur")
      return
    fi
    help+=("${words[1]}")
  fi
  choices=$(LC_ALL=C "${help[@]}" --help 2>/dev/null)

  # An option that takes a value is listed as "-I, --include=DIR".
  local option="^ +(-., )?$prev(, --[a-z-]+)?=" value=
  [[ $prev =~ ^-[A-Za-z-]+$ ]] && value=$(sed -nE "s/$option([A-Z]+).*/\3/p" <<<"$choices")
  [[ $prev == --env ]] && value=VARIABLE
  case $value in
    VARIABLE) mapfile -t COMPREPLY < <(compgen -e -- "$cur") ;;
    DIR) _filedir -d ;;
    FILE) _filedir ;;
    ?*) ;;
    *)
      if [[ $cur == -* ]]; then
        choices=$(sed -nE 's/^ +(-., )?(--[a-z-]+).*/\2/p' <<<"$choices")
        mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$cur")
      else
        _filedir '@(erl|ex|exs|while|unsend|lesson)'
      fi
      ;;
  esac
}

complete -F _unsend unsend unsend-cli
