# Print an optspec for argparse to handle cmd's options that are independent of any subcommand.
function __fish_earmark_global_optspecs
    string join \n provider= scope= services= format= parallelism= timeout= settle= v/verbose color= h/help V/version
end

function __fish_earmark_needs_command
    # Figure out if the current invocation already has a command.
    set -l cmd (commandline -opc)
    set -e cmd[1]
    argparse -s (__fish_earmark_global_optspecs) -- $cmd 2>/dev/null
    or return
    if set -q argv[1]
        # Also print the command, so this can be used to figure out what it is.
        echo $argv[1]
        return 1
    end
    return 0
end

function __fish_earmark_using_subcommand
    set -l cmd (__fish_earmark_needs_command)
    test -z "$cmd"
    and return 1
    contains -- $cmd[1] $argv
end

complete -c earmark -n "__fish_earmark_needs_command" -l provider -d '`yandex` or `sim`; outranks the file\'s `provider`' -r
complete -c earmark -n "__fish_earmark_needs_command" -l scope -d 'The folder to work in' -r
complete -c earmark -n "__fish_earmark_needs_command" -l services -d 'Search only the kinds of these services' -r -f -a "balancer\t''
compute\t''
dns\t''
identity\t''
network\t''"
complete -c earmark -n "__fish_earmark_needs_command" -l format -d 'The form of the result' -r -f -a "table\t''
json\t''
csv\t''
markdown\t''"
complete -c earmark -n "__fish_earmark_needs_command" -l parallelism -d 'Operations at once' -r
complete -c earmark -n "__fish_earmark_needs_command" -l timeout -d 'The longest that one step may take' -r
complete -c earmark -n "__fish_earmark_needs_command" -l settle -d 'How long to look for the outcome of a call that gave none' -r
complete -c earmark -n "__fish_earmark_needs_command" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c earmark -n "__fish_earmark_needs_command" -s v -l verbose -d 'Show each call to the cloud'
complete -c earmark -n "__fish_earmark_needs_command" -s h -l help -d 'Print help'
complete -c earmark -n "__fish_earmark_needs_command" -s V -l version -d 'Print version'
complete -c earmark -n "__fish_earmark_needs_command" -f -a "validate" -d 'Check stack files offline, and report every mistake at once'
complete -c earmark -n "__fish_earmark_needs_command" -f -a "plan" -d 'Show what apply would change; change nothing'
complete -c earmark -n "__fish_earmark_needs_command" -f -a "apply" -d 'Make the cloud match a stack file'
complete -c earmark -n "__fish_earmark_needs_command" -f -a "destroy" -d 'Delete all that a stack owns'
complete -c earmark -n "__fish_earmark_needs_command" -f -a "reap" -d 'Destroy the stacks whose ttl has run out'
complete -c earmark -n "__fish_earmark_needs_command" -f -a "run" -d 'Apply a stack, run a command, and destroy the stack whatever happens'
complete -c earmark -n "__fish_earmark_needs_command" -f -a "status" -d 'Show each resource\'s live state and addresses'
complete -c earmark -n "__fish_earmark_needs_command" -f -a "output" -d 'Show a stack\'s outputs, as they are now'
complete -c earmark -n "__fish_earmark_needs_command" -f -a "list-owned" -d 'List every object that carries earmark\'s labels'
complete -c earmark -n "__fish_earmark_needs_command" -f -a "adopt" -d 'Take an object that no stack owns into a stack'
complete -c earmark -n "__fish_earmark_needs_command" -f -a "release" -d 'Let objects go from a stack, and leave them in the cloud'
complete -c earmark -n "__fish_earmark_needs_command" -f -a "import" -d 'Write a stack file from live objects, a Terraform state or an F-Layer plan'
complete -c earmark -n "__fish_earmark_needs_command" -f -a "sim" -d 'Work with the simulated cloud'
complete -c earmark -n "__fish_earmark_needs_command" -f -a "completions" -d 'Print a completion script'
complete -c earmark -n "__fish_earmark_needs_command" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c earmark -n "__fish_earmark_using_subcommand validate" -l var -d 'Set a variable; outranks --var-file, which outranks EARMARK_VAR_NAME' -r
complete -c earmark -n "__fish_earmark_using_subcommand validate" -l var-file -d 'Set variables from a TOML file' -r -F
complete -c earmark -n "__fish_earmark_using_subcommand validate" -l provider -d '`yandex` or `sim`; outranks the file\'s `provider`' -r
complete -c earmark -n "__fish_earmark_using_subcommand validate" -l scope -d 'The folder to work in' -r
complete -c earmark -n "__fish_earmark_using_subcommand validate" -l services -d 'Search only the kinds of these services' -r -f -a "balancer\t''
compute\t''
dns\t''
identity\t''
network\t''"
complete -c earmark -n "__fish_earmark_using_subcommand validate" -l format -d 'The form of the result' -r -f -a "table\t''
json\t''
csv\t''
markdown\t''"
complete -c earmark -n "__fish_earmark_using_subcommand validate" -l parallelism -d 'Operations at once' -r
complete -c earmark -n "__fish_earmark_using_subcommand validate" -l timeout -d 'The longest that one step may take' -r
complete -c earmark -n "__fish_earmark_using_subcommand validate" -l settle -d 'How long to look for the outcome of a call that gave none' -r
complete -c earmark -n "__fish_earmark_using_subcommand validate" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c earmark -n "__fish_earmark_using_subcommand validate" -s v -l verbose -d 'Show each call to the cloud'
complete -c earmark -n "__fish_earmark_using_subcommand validate" -s h -l help -d 'Print help'
complete -c earmark -n "__fish_earmark_using_subcommand plan" -l var -d 'Set a variable; outranks --var-file, which outranks EARMARK_VAR_NAME' -r
complete -c earmark -n "__fish_earmark_using_subcommand plan" -l var-file -d 'Set variables from a TOML file' -r -F
complete -c earmark -n "__fish_earmark_using_subcommand plan" -l out -d 'Save the plan, for `apply --plan`' -r -F
complete -c earmark -n "__fish_earmark_using_subcommand plan" -l replace -d 'Replace this resource although nothing forces it' -r
complete -c earmark -n "__fish_earmark_using_subcommand plan" -l provider -d '`yandex` or `sim`; outranks the file\'s `provider`' -r
complete -c earmark -n "__fish_earmark_using_subcommand plan" -l scope -d 'The folder to work in' -r
complete -c earmark -n "__fish_earmark_using_subcommand plan" -l services -d 'Search only the kinds of these services' -r -f -a "balancer\t''
compute\t''
dns\t''
identity\t''
network\t''"
complete -c earmark -n "__fish_earmark_using_subcommand plan" -l format -d 'The form of the result' -r -f -a "table\t''
json\t''
csv\t''
markdown\t''"
complete -c earmark -n "__fish_earmark_using_subcommand plan" -l parallelism -d 'Operations at once' -r
complete -c earmark -n "__fish_earmark_using_subcommand plan" -l timeout -d 'The longest that one step may take' -r
complete -c earmark -n "__fish_earmark_using_subcommand plan" -l settle -d 'How long to look for the outcome of a call that gave none' -r
complete -c earmark -n "__fish_earmark_using_subcommand plan" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c earmark -n "__fish_earmark_using_subcommand plan" -l check -d 'Exit with 4 if there are changes'
complete -c earmark -n "__fish_earmark_using_subcommand plan" -s v -l verbose -d 'Show each call to the cloud'
complete -c earmark -n "__fish_earmark_using_subcommand plan" -s h -l help -d 'Print help'
complete -c earmark -n "__fish_earmark_using_subcommand apply" -l var -d 'Set a variable; outranks --var-file, which outranks EARMARK_VAR_NAME' -r
complete -c earmark -n "__fish_earmark_using_subcommand apply" -l var-file -d 'Set variables from a TOML file' -r -F
complete -c earmark -n "__fish_earmark_using_subcommand apply" -l plan -d 'Refuse unless the plan is still the one that `plan --out` saved' -r -F
complete -c earmark -n "__fish_earmark_using_subcommand apply" -l replace -d 'Replace this resource although nothing forces it' -r
complete -c earmark -n "__fish_earmark_using_subcommand apply" -l provider -d '`yandex` or `sim`; outranks the file\'s `provider`' -r
complete -c earmark -n "__fish_earmark_using_subcommand apply" -l scope -d 'The folder to work in' -r
complete -c earmark -n "__fish_earmark_using_subcommand apply" -l services -d 'Search only the kinds of these services' -r -f -a "balancer\t''
compute\t''
dns\t''
identity\t''
network\t''"
complete -c earmark -n "__fish_earmark_using_subcommand apply" -l format -d 'The form of the result' -r -f -a "table\t''
json\t''
csv\t''
markdown\t''"
complete -c earmark -n "__fish_earmark_using_subcommand apply" -l parallelism -d 'Operations at once' -r
complete -c earmark -n "__fish_earmark_using_subcommand apply" -l timeout -d 'The longest that one step may take' -r
complete -c earmark -n "__fish_earmark_using_subcommand apply" -l settle -d 'How long to look for the outcome of a call that gave none' -r
complete -c earmark -n "__fish_earmark_using_subcommand apply" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c earmark -n "__fish_earmark_using_subcommand apply" -s y -l yes -d 'Do not ask'
complete -c earmark -n "__fish_earmark_using_subcommand apply" -l allow-restart -d 'Allow stopping instances'
complete -c earmark -n "__fish_earmark_using_subcommand apply" -l allow-data-loss -d 'Allow deleting or replacing disks, snapshots, images and reserved addresses'
complete -c earmark -n "__fish_earmark_using_subcommand apply" -l rollback -d 'If it fails, delete what this run created'
complete -c earmark -n "__fish_earmark_using_subcommand apply" -s v -l verbose -d 'Show each call to the cloud'
complete -c earmark -n "__fish_earmark_using_subcommand apply" -s h -l help -d 'Print help'
complete -c earmark -n "__fish_earmark_using_subcommand destroy" -l var -d 'Set a variable; outranks --var-file, which outranks EARMARK_VAR_NAME' -r
complete -c earmark -n "__fish_earmark_using_subcommand destroy" -l var-file -d 'Set variables from a TOML file' -r -F
complete -c earmark -n "__fish_earmark_using_subcommand destroy" -l project -d 'The stack\'s project, instead of a file' -r
complete -c earmark -n "__fish_earmark_using_subcommand destroy" -l stack -d 'The stack\'s name, instead of a file' -r
complete -c earmark -n "__fish_earmark_using_subcommand destroy" -l owner -d 'The stack\'s owner [default: the project]' -r
complete -c earmark -n "__fish_earmark_using_subcommand destroy" -l provider -d '`yandex` or `sim`; outranks the file\'s `provider`' -r
complete -c earmark -n "__fish_earmark_using_subcommand destroy" -l scope -d 'The folder to work in' -r
complete -c earmark -n "__fish_earmark_using_subcommand destroy" -l services -d 'Search only the kinds of these services' -r -f -a "balancer\t''
compute\t''
dns\t''
identity\t''
network\t''"
complete -c earmark -n "__fish_earmark_using_subcommand destroy" -l format -d 'The form of the result' -r -f -a "table\t''
json\t''
csv\t''
markdown\t''"
complete -c earmark -n "__fish_earmark_using_subcommand destroy" -l parallelism -d 'Operations at once' -r
complete -c earmark -n "__fish_earmark_using_subcommand destroy" -l timeout -d 'The longest that one step may take' -r
complete -c earmark -n "__fish_earmark_using_subcommand destroy" -l settle -d 'How long to look for the outcome of a call that gave none' -r
complete -c earmark -n "__fish_earmark_using_subcommand destroy" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c earmark -n "__fish_earmark_using_subcommand destroy" -s y -l yes -d 'Do not ask'
complete -c earmark -n "__fish_earmark_using_subcommand destroy" -l dry-run -d 'Show what would be deleted; change nothing'
complete -c earmark -n "__fish_earmark_using_subcommand destroy" -l keep-protected -d 'Leave protected objects, and all that they use'
complete -c earmark -n "__fish_earmark_using_subcommand destroy" -s v -l verbose -d 'Show each call to the cloud'
complete -c earmark -n "__fish_earmark_using_subcommand destroy" -s h -l help -d 'Print help'
complete -c earmark -n "__fish_earmark_using_subcommand reap" -l project -d 'Only this project' -r
complete -c earmark -n "__fish_earmark_using_subcommand reap" -l owner -d 'Only this owner' -r
complete -c earmark -n "__fish_earmark_using_subcommand reap" -l provider -d '`yandex` or `sim`; outranks the file\'s `provider`' -r
complete -c earmark -n "__fish_earmark_using_subcommand reap" -l scope -d 'The folder to work in' -r
complete -c earmark -n "__fish_earmark_using_subcommand reap" -l services -d 'Search only the kinds of these services' -r -f -a "balancer\t''
compute\t''
dns\t''
identity\t''
network\t''"
complete -c earmark -n "__fish_earmark_using_subcommand reap" -l format -d 'The form of the result' -r -f -a "table\t''
json\t''
csv\t''
markdown\t''"
complete -c earmark -n "__fish_earmark_using_subcommand reap" -l parallelism -d 'Operations at once' -r
complete -c earmark -n "__fish_earmark_using_subcommand reap" -l timeout -d 'The longest that one step may take' -r
complete -c earmark -n "__fish_earmark_using_subcommand reap" -l settle -d 'How long to look for the outcome of a call that gave none' -r
complete -c earmark -n "__fish_earmark_using_subcommand reap" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c earmark -n "__fish_earmark_using_subcommand reap" -s y -l yes -d 'Do not ask'
complete -c earmark -n "__fish_earmark_using_subcommand reap" -l dry-run -d 'Show what would be deleted; change nothing'
complete -c earmark -n "__fish_earmark_using_subcommand reap" -s v -l verbose -d 'Show each call to the cloud'
complete -c earmark -n "__fish_earmark_using_subcommand reap" -s h -l help -d 'Print help'
complete -c earmark -n "__fish_earmark_using_subcommand run" -l var -d 'Set a variable; outranks --var-file, which outranks EARMARK_VAR_NAME' -r
complete -c earmark -n "__fish_earmark_using_subcommand run" -l var-file -d 'Set variables from a TOML file' -r -F
complete -c earmark -n "__fish_earmark_using_subcommand run" -l ttl -d 'When a reap may take the stack if earmark is killed [default: the file\'s ttl, else 2h]' -r
complete -c earmark -n "__fish_earmark_using_subcommand run" -l provider -d '`yandex` or `sim`; outranks the file\'s `provider`' -r
complete -c earmark -n "__fish_earmark_using_subcommand run" -l scope -d 'The folder to work in' -r
complete -c earmark -n "__fish_earmark_using_subcommand run" -l services -d 'Search only the kinds of these services' -r -f -a "balancer\t''
compute\t''
dns\t''
identity\t''
network\t''"
complete -c earmark -n "__fish_earmark_using_subcommand run" -l format -d 'The form of the result' -r -f -a "table\t''
json\t''
csv\t''
markdown\t''"
complete -c earmark -n "__fish_earmark_using_subcommand run" -l parallelism -d 'Operations at once' -r
complete -c earmark -n "__fish_earmark_using_subcommand run" -l timeout -d 'The longest that one step may take' -r
complete -c earmark -n "__fish_earmark_using_subcommand run" -l settle -d 'How long to look for the outcome of a call that gave none' -r
complete -c earmark -n "__fish_earmark_using_subcommand run" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c earmark -n "__fish_earmark_using_subcommand run" -s y -l yes -d 'Do not ask'
complete -c earmark -n "__fish_earmark_using_subcommand run" -s v -l verbose -d 'Show each call to the cloud'
complete -c earmark -n "__fish_earmark_using_subcommand run" -s h -l help -d 'Print help'
complete -c earmark -n "__fish_earmark_using_subcommand status" -l var -d 'Set a variable; outranks --var-file, which outranks EARMARK_VAR_NAME' -r
complete -c earmark -n "__fish_earmark_using_subcommand status" -l var-file -d 'Set variables from a TOML file' -r -F
complete -c earmark -n "__fish_earmark_using_subcommand status" -l provider -d '`yandex` or `sim`; outranks the file\'s `provider`' -r
complete -c earmark -n "__fish_earmark_using_subcommand status" -l scope -d 'The folder to work in' -r
complete -c earmark -n "__fish_earmark_using_subcommand status" -l services -d 'Search only the kinds of these services' -r -f -a "balancer\t''
compute\t''
dns\t''
identity\t''
network\t''"
complete -c earmark -n "__fish_earmark_using_subcommand status" -l format -d 'The form of the result' -r -f -a "table\t''
json\t''
csv\t''
markdown\t''"
complete -c earmark -n "__fish_earmark_using_subcommand status" -l parallelism -d 'Operations at once' -r
complete -c earmark -n "__fish_earmark_using_subcommand status" -l timeout -d 'The longest that one step may take' -r
complete -c earmark -n "__fish_earmark_using_subcommand status" -l settle -d 'How long to look for the outcome of a call that gave none' -r
complete -c earmark -n "__fish_earmark_using_subcommand status" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c earmark -n "__fish_earmark_using_subcommand status" -s v -l verbose -d 'Show each call to the cloud'
complete -c earmark -n "__fish_earmark_using_subcommand status" -s h -l help -d 'Print help'
complete -c earmark -n "__fish_earmark_using_subcommand output" -l var -d 'Set a variable; outranks --var-file, which outranks EARMARK_VAR_NAME' -r
complete -c earmark -n "__fish_earmark_using_subcommand output" -l var-file -d 'Set variables from a TOML file' -r -F
complete -c earmark -n "__fish_earmark_using_subcommand output" -l env -d 'Print EARMARK_OUT_NAME=VALUE lines [default: shell]' -r -f -a "shell\t'Quoted for a POSIX shell'
github\t'For $GITHUB_ENV and $GITHUB_OUTPUT'
dotenv\t'Unquoted, for GitLab\'s dotenv report and Docker\'s --env-file'"
complete -c earmark -n "__fish_earmark_using_subcommand output" -l provider -d '`yandex` or `sim`; outranks the file\'s `provider`' -r
complete -c earmark -n "__fish_earmark_using_subcommand output" -l scope -d 'The folder to work in' -r
complete -c earmark -n "__fish_earmark_using_subcommand output" -l services -d 'Search only the kinds of these services' -r -f -a "balancer\t''
compute\t''
dns\t''
identity\t''
network\t''"
complete -c earmark -n "__fish_earmark_using_subcommand output" -l format -d 'The form of the result' -r -f -a "table\t''
json\t''
csv\t''
markdown\t''"
complete -c earmark -n "__fish_earmark_using_subcommand output" -l parallelism -d 'Operations at once' -r
complete -c earmark -n "__fish_earmark_using_subcommand output" -l timeout -d 'The longest that one step may take' -r
complete -c earmark -n "__fish_earmark_using_subcommand output" -l settle -d 'How long to look for the outcome of a call that gave none' -r
complete -c earmark -n "__fish_earmark_using_subcommand output" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c earmark -n "__fish_earmark_using_subcommand output" -s v -l verbose -d 'Show each call to the cloud'
complete -c earmark -n "__fish_earmark_using_subcommand output" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c earmark -n "__fish_earmark_using_subcommand list-owned" -l project -d 'Only this project' -r
complete -c earmark -n "__fish_earmark_using_subcommand list-owned" -l stack -d 'Only stacks of this name' -r
complete -c earmark -n "__fish_earmark_using_subcommand list-owned" -l owner -d 'Only this owner' -r
complete -c earmark -n "__fish_earmark_using_subcommand list-owned" -l kind -d 'Only this kind' -r -f -a "network\t''
subnet\t''
security_group\t''
address\t''
nat_gateway\t''
route_table\t''
disk\t''
instance\t''
snapshot\t''
image\t''
target_group\t''
load_balancer\t''
dns_zone\t''
dns_record\t''
service_account\t''
role_binding\t''"
complete -c earmark -n "__fish_earmark_using_subcommand list-owned" -l provider -d '`yandex` or `sim`; outranks the file\'s `provider`' -r
complete -c earmark -n "__fish_earmark_using_subcommand list-owned" -l scope -d 'The folder to work in' -r
complete -c earmark -n "__fish_earmark_using_subcommand list-owned" -l services -d 'Search only the kinds of these services' -r -f -a "balancer\t''
compute\t''
dns\t''
identity\t''
network\t''"
complete -c earmark -n "__fish_earmark_using_subcommand list-owned" -l format -d 'The form of the result' -r -f -a "table\t''
json\t''
csv\t''
markdown\t''"
complete -c earmark -n "__fish_earmark_using_subcommand list-owned" -l parallelism -d 'Operations at once' -r
complete -c earmark -n "__fish_earmark_using_subcommand list-owned" -l timeout -d 'The longest that one step may take' -r
complete -c earmark -n "__fish_earmark_using_subcommand list-owned" -l settle -d 'How long to look for the outcome of a call that gave none' -r
complete -c earmark -n "__fish_earmark_using_subcommand list-owned" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c earmark -n "__fish_earmark_using_subcommand list-owned" -l expired -d 'Only stacks whose ttl has run out'
complete -c earmark -n "__fish_earmark_using_subcommand list-owned" -s v -l verbose -d 'Show each call to the cloud'
complete -c earmark -n "__fish_earmark_using_subcommand list-owned" -s h -l help -d 'Print help'
complete -c earmark -n "__fish_earmark_using_subcommand adopt" -l var -d 'Set a variable; outranks --var-file, which outranks EARMARK_VAR_NAME' -r
complete -c earmark -n "__fish_earmark_using_subcommand adopt" -l var-file -d 'Set variables from a TOML file' -r -F
complete -c earmark -n "__fish_earmark_using_subcommand adopt" -l provider -d '`yandex` or `sim`; outranks the file\'s `provider`' -r
complete -c earmark -n "__fish_earmark_using_subcommand adopt" -l scope -d 'The folder to work in' -r
complete -c earmark -n "__fish_earmark_using_subcommand adopt" -l services -d 'Search only the kinds of these services' -r -f -a "balancer\t''
compute\t''
dns\t''
identity\t''
network\t''"
complete -c earmark -n "__fish_earmark_using_subcommand adopt" -l format -d 'The form of the result' -r -f -a "table\t''
json\t''
csv\t''
markdown\t''"
complete -c earmark -n "__fish_earmark_using_subcommand adopt" -l parallelism -d 'Operations at once' -r
complete -c earmark -n "__fish_earmark_using_subcommand adopt" -l timeout -d 'The longest that one step may take' -r
complete -c earmark -n "__fish_earmark_using_subcommand adopt" -l settle -d 'How long to look for the outcome of a call that gave none' -r
complete -c earmark -n "__fish_earmark_using_subcommand adopt" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c earmark -n "__fish_earmark_using_subcommand adopt" -s y -l yes -d 'Do not ask'
complete -c earmark -n "__fish_earmark_using_subcommand adopt" -s v -l verbose -d 'Show each call to the cloud'
complete -c earmark -n "__fish_earmark_using_subcommand adopt" -s h -l help -d 'Print help'
complete -c earmark -n "__fish_earmark_using_subcommand release" -l var -d 'Set a variable; outranks --var-file, which outranks EARMARK_VAR_NAME' -r
complete -c earmark -n "__fish_earmark_using_subcommand release" -l var-file -d 'Set variables from a TOML file' -r -F
complete -c earmark -n "__fish_earmark_using_subcommand release" -l provider -d '`yandex` or `sim`; outranks the file\'s `provider`' -r
complete -c earmark -n "__fish_earmark_using_subcommand release" -l scope -d 'The folder to work in' -r
complete -c earmark -n "__fish_earmark_using_subcommand release" -l services -d 'Search only the kinds of these services' -r -f -a "balancer\t''
compute\t''
dns\t''
identity\t''
network\t''"
complete -c earmark -n "__fish_earmark_using_subcommand release" -l format -d 'The form of the result' -r -f -a "table\t''
json\t''
csv\t''
markdown\t''"
complete -c earmark -n "__fish_earmark_using_subcommand release" -l parallelism -d 'Operations at once' -r
complete -c earmark -n "__fish_earmark_using_subcommand release" -l timeout -d 'The longest that one step may take' -r
complete -c earmark -n "__fish_earmark_using_subcommand release" -l settle -d 'How long to look for the outcome of a call that gave none' -r
complete -c earmark -n "__fish_earmark_using_subcommand release" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c earmark -n "__fish_earmark_using_subcommand release" -l all -d 'All that the stack owns'
complete -c earmark -n "__fish_earmark_using_subcommand release" -s y -l yes -d 'Do not ask'
complete -c earmark -n "__fish_earmark_using_subcommand release" -s v -l verbose -d 'Show each call to the cloud'
complete -c earmark -n "__fish_earmark_using_subcommand release" -s h -l help -d 'Print help'
complete -c earmark -n "__fish_earmark_using_subcommand import" -l project -d 'The new stack\'s project' -r
complete -c earmark -n "__fish_earmark_using_subcommand import" -l stack -d 'The new stack\'s name' -r
complete -c earmark -n "__fish_earmark_using_subcommand import" -l owner -d 'The new stack\'s owner [default: the project]' -r
complete -c earmark -n "__fish_earmark_using_subcommand import" -l network -d 'Take a network, and all that lives in it' -r
complete -c earmark -n "__fish_earmark_using_subcommand import" -l label -d 'Take the objects with this label; given several times, those with all of them' -r
complete -c earmark -n "__fish_earmark_using_subcommand import" -l terraform-state -d 'Take what a state of Terraform or OpenTofu holds' -r -F
complete -c earmark -n "__fish_earmark_using_subcommand import" -l flayer-plan -d 'Take what a lifecycle plan of F-Layer creates' -r -F
complete -c earmark -n "__fish_earmark_using_subcommand import" -l out -d 'The stack file to write [default: NAME.toml]' -r -F
complete -c earmark -n "__fish_earmark_using_subcommand import" -l provider -d '`yandex` or `sim`; outranks the file\'s `provider`' -r
complete -c earmark -n "__fish_earmark_using_subcommand import" -l scope -d 'The folder to work in' -r
complete -c earmark -n "__fish_earmark_using_subcommand import" -l services -d 'Search only the kinds of these services' -r -f -a "balancer\t''
compute\t''
dns\t''
identity\t''
network\t''"
complete -c earmark -n "__fish_earmark_using_subcommand import" -l format -d 'The form of the result' -r -f -a "table\t''
json\t''
csv\t''
markdown\t''"
complete -c earmark -n "__fish_earmark_using_subcommand import" -l parallelism -d 'Operations at once' -r
complete -c earmark -n "__fish_earmark_using_subcommand import" -l timeout -d 'The longest that one step may take' -r
complete -c earmark -n "__fish_earmark_using_subcommand import" -l settle -d 'How long to look for the outcome of a call that gave none' -r
complete -c earmark -n "__fish_earmark_using_subcommand import" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c earmark -n "__fish_earmark_using_subcommand import" -l adopt -d 'Also label the objects as the stack\'s'
complete -c earmark -n "__fish_earmark_using_subcommand import" -s y -l yes -d 'Do not ask'
complete -c earmark -n "__fish_earmark_using_subcommand import" -s v -l verbose -d 'Show each call to the cloud'
complete -c earmark -n "__fish_earmark_using_subcommand import" -s h -l help -d 'Print help'
complete -c earmark -n "__fish_earmark_using_subcommand sim; and not __fish_seen_subcommand_from yc reset help" -l provider -d '`yandex` or `sim`; outranks the file\'s `provider`' -r
complete -c earmark -n "__fish_earmark_using_subcommand sim; and not __fish_seen_subcommand_from yc reset help" -l scope -d 'The folder to work in' -r
complete -c earmark -n "__fish_earmark_using_subcommand sim; and not __fish_seen_subcommand_from yc reset help" -l services -d 'Search only the kinds of these services' -r -f -a "balancer\t''
compute\t''
dns\t''
identity\t''
network\t''"
complete -c earmark -n "__fish_earmark_using_subcommand sim; and not __fish_seen_subcommand_from yc reset help" -l format -d 'The form of the result' -r -f -a "table\t''
json\t''
csv\t''
markdown\t''"
complete -c earmark -n "__fish_earmark_using_subcommand sim; and not __fish_seen_subcommand_from yc reset help" -l parallelism -d 'Operations at once' -r
complete -c earmark -n "__fish_earmark_using_subcommand sim; and not __fish_seen_subcommand_from yc reset help" -l timeout -d 'The longest that one step may take' -r
complete -c earmark -n "__fish_earmark_using_subcommand sim; and not __fish_seen_subcommand_from yc reset help" -l settle -d 'How long to look for the outcome of a call that gave none' -r
complete -c earmark -n "__fish_earmark_using_subcommand sim; and not __fish_seen_subcommand_from yc reset help" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c earmark -n "__fish_earmark_using_subcommand sim; and not __fish_seen_subcommand_from yc reset help" -s v -l verbose -d 'Show each call to the cloud'
complete -c earmark -n "__fish_earmark_using_subcommand sim; and not __fish_seen_subcommand_from yc reset help" -s h -l help -d 'Print help'
complete -c earmark -n "__fish_earmark_using_subcommand sim; and not __fish_seen_subcommand_from yc reset help" -f -a "yc" -d 'Run the simulated `yc`'
complete -c earmark -n "__fish_earmark_using_subcommand sim; and not __fish_seen_subcommand_from yc reset help" -f -a "reset" -d 'Empty the simulated cloud'
complete -c earmark -n "__fish_earmark_using_subcommand sim; and not __fish_seen_subcommand_from yc reset help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c earmark -n "__fish_earmark_using_subcommand sim; and __fish_seen_subcommand_from yc" -l provider -d '`yandex` or `sim`; outranks the file\'s `provider`' -r
complete -c earmark -n "__fish_earmark_using_subcommand sim; and __fish_seen_subcommand_from yc" -l scope -d 'The folder to work in' -r
complete -c earmark -n "__fish_earmark_using_subcommand sim; and __fish_seen_subcommand_from yc" -l services -d 'Search only the kinds of these services' -r -f -a "balancer\t''
compute\t''
dns\t''
identity\t''
network\t''"
complete -c earmark -n "__fish_earmark_using_subcommand sim; and __fish_seen_subcommand_from yc" -l format -d 'The form of the result' -r -f -a "table\t''
json\t''
csv\t''
markdown\t''"
complete -c earmark -n "__fish_earmark_using_subcommand sim; and __fish_seen_subcommand_from yc" -l parallelism -d 'Operations at once' -r
complete -c earmark -n "__fish_earmark_using_subcommand sim; and __fish_seen_subcommand_from yc" -l timeout -d 'The longest that one step may take' -r
complete -c earmark -n "__fish_earmark_using_subcommand sim; and __fish_seen_subcommand_from yc" -l settle -d 'How long to look for the outcome of a call that gave none' -r
complete -c earmark -n "__fish_earmark_using_subcommand sim; and __fish_seen_subcommand_from yc" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c earmark -n "__fish_earmark_using_subcommand sim; and __fish_seen_subcommand_from yc" -s v -l verbose -d 'Show each call to the cloud'
complete -c earmark -n "__fish_earmark_using_subcommand sim; and __fish_seen_subcommand_from yc" -s h -l help -d 'Print help'
complete -c earmark -n "__fish_earmark_using_subcommand sim; and __fish_seen_subcommand_from reset" -l provider -d '`yandex` or `sim`; outranks the file\'s `provider`' -r
complete -c earmark -n "__fish_earmark_using_subcommand sim; and __fish_seen_subcommand_from reset" -l scope -d 'The folder to work in' -r
complete -c earmark -n "__fish_earmark_using_subcommand sim; and __fish_seen_subcommand_from reset" -l services -d 'Search only the kinds of these services' -r -f -a "balancer\t''
compute\t''
dns\t''
identity\t''
network\t''"
complete -c earmark -n "__fish_earmark_using_subcommand sim; and __fish_seen_subcommand_from reset" -l format -d 'The form of the result' -r -f -a "table\t''
json\t''
csv\t''
markdown\t''"
complete -c earmark -n "__fish_earmark_using_subcommand sim; and __fish_seen_subcommand_from reset" -l parallelism -d 'Operations at once' -r
complete -c earmark -n "__fish_earmark_using_subcommand sim; and __fish_seen_subcommand_from reset" -l timeout -d 'The longest that one step may take' -r
complete -c earmark -n "__fish_earmark_using_subcommand sim; and __fish_seen_subcommand_from reset" -l settle -d 'How long to look for the outcome of a call that gave none' -r
complete -c earmark -n "__fish_earmark_using_subcommand sim; and __fish_seen_subcommand_from reset" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c earmark -n "__fish_earmark_using_subcommand sim; and __fish_seen_subcommand_from reset" -s v -l verbose -d 'Show each call to the cloud'
complete -c earmark -n "__fish_earmark_using_subcommand sim; and __fish_seen_subcommand_from reset" -s h -l help -d 'Print help'
complete -c earmark -n "__fish_earmark_using_subcommand sim; and __fish_seen_subcommand_from help" -f -a "yc" -d 'Run the simulated `yc`'
complete -c earmark -n "__fish_earmark_using_subcommand sim; and __fish_seen_subcommand_from help" -f -a "reset" -d 'Empty the simulated cloud'
complete -c earmark -n "__fish_earmark_using_subcommand sim; and __fish_seen_subcommand_from help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c earmark -n "__fish_earmark_using_subcommand completions" -l provider -d '`yandex` or `sim`; outranks the file\'s `provider`' -r
complete -c earmark -n "__fish_earmark_using_subcommand completions" -l scope -d 'The folder to work in' -r
complete -c earmark -n "__fish_earmark_using_subcommand completions" -l services -d 'Search only the kinds of these services' -r -f -a "balancer\t''
compute\t''
dns\t''
identity\t''
network\t''"
complete -c earmark -n "__fish_earmark_using_subcommand completions" -l format -d 'The form of the result' -r -f -a "table\t''
json\t''
csv\t''
markdown\t''"
complete -c earmark -n "__fish_earmark_using_subcommand completions" -l parallelism -d 'Operations at once' -r
complete -c earmark -n "__fish_earmark_using_subcommand completions" -l timeout -d 'The longest that one step may take' -r
complete -c earmark -n "__fish_earmark_using_subcommand completions" -l settle -d 'How long to look for the outcome of a call that gave none' -r
complete -c earmark -n "__fish_earmark_using_subcommand completions" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c earmark -n "__fish_earmark_using_subcommand completions" -s v -l verbose -d 'Show each call to the cloud'
complete -c earmark -n "__fish_earmark_using_subcommand completions" -s h -l help -d 'Print help'
complete -c earmark -n "__fish_earmark_using_subcommand help; and not __fish_seen_subcommand_from validate plan apply destroy reap run status output list-owned adopt release import sim completions help" -f -a "validate" -d 'Check stack files offline, and report every mistake at once'
complete -c earmark -n "__fish_earmark_using_subcommand help; and not __fish_seen_subcommand_from validate plan apply destroy reap run status output list-owned adopt release import sim completions help" -f -a "plan" -d 'Show what apply would change; change nothing'
complete -c earmark -n "__fish_earmark_using_subcommand help; and not __fish_seen_subcommand_from validate plan apply destroy reap run status output list-owned adopt release import sim completions help" -f -a "apply" -d 'Make the cloud match a stack file'
complete -c earmark -n "__fish_earmark_using_subcommand help; and not __fish_seen_subcommand_from validate plan apply destroy reap run status output list-owned adopt release import sim completions help" -f -a "destroy" -d 'Delete all that a stack owns'
complete -c earmark -n "__fish_earmark_using_subcommand help; and not __fish_seen_subcommand_from validate plan apply destroy reap run status output list-owned adopt release import sim completions help" -f -a "reap" -d 'Destroy the stacks whose ttl has run out'
complete -c earmark -n "__fish_earmark_using_subcommand help; and not __fish_seen_subcommand_from validate plan apply destroy reap run status output list-owned adopt release import sim completions help" -f -a "run" -d 'Apply a stack, run a command, and destroy the stack whatever happens'
complete -c earmark -n "__fish_earmark_using_subcommand help; and not __fish_seen_subcommand_from validate plan apply destroy reap run status output list-owned adopt release import sim completions help" -f -a "status" -d 'Show each resource\'s live state and addresses'
complete -c earmark -n "__fish_earmark_using_subcommand help; and not __fish_seen_subcommand_from validate plan apply destroy reap run status output list-owned adopt release import sim completions help" -f -a "output" -d 'Show a stack\'s outputs, as they are now'
complete -c earmark -n "__fish_earmark_using_subcommand help; and not __fish_seen_subcommand_from validate plan apply destroy reap run status output list-owned adopt release import sim completions help" -f -a "list-owned" -d 'List every object that carries earmark\'s labels'
complete -c earmark -n "__fish_earmark_using_subcommand help; and not __fish_seen_subcommand_from validate plan apply destroy reap run status output list-owned adopt release import sim completions help" -f -a "adopt" -d 'Take an object that no stack owns into a stack'
complete -c earmark -n "__fish_earmark_using_subcommand help; and not __fish_seen_subcommand_from validate plan apply destroy reap run status output list-owned adopt release import sim completions help" -f -a "release" -d 'Let objects go from a stack, and leave them in the cloud'
complete -c earmark -n "__fish_earmark_using_subcommand help; and not __fish_seen_subcommand_from validate plan apply destroy reap run status output list-owned adopt release import sim completions help" -f -a "import" -d 'Write a stack file from live objects, a Terraform state or an F-Layer plan'
complete -c earmark -n "__fish_earmark_using_subcommand help; and not __fish_seen_subcommand_from validate plan apply destroy reap run status output list-owned adopt release import sim completions help" -f -a "sim" -d 'Work with the simulated cloud'
complete -c earmark -n "__fish_earmark_using_subcommand help; and not __fish_seen_subcommand_from validate plan apply destroy reap run status output list-owned adopt release import sim completions help" -f -a "completions" -d 'Print a completion script'
complete -c earmark -n "__fish_earmark_using_subcommand help; and not __fish_seen_subcommand_from validate plan apply destroy reap run status output list-owned adopt release import sim completions help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c earmark -n "__fish_earmark_using_subcommand help; and __fish_seen_subcommand_from sim" -f -a "yc" -d 'Run the simulated `yc`'
complete -c earmark -n "__fish_earmark_using_subcommand help; and __fish_seen_subcommand_from sim" -f -a "reset" -d 'Empty the simulated cloud'
