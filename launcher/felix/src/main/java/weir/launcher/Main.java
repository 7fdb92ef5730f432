package weir.launcher;

import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code weir} command. */
@Command(
        name = "weir",
        description = "Runs continuous queries whose every answer says how far it can be trusted.",
        synopsisSubcommandLabel = "COMMAND",
        footer = "%nExit status: 0 ran, 1 failed while running, 2 the script or the call is wrong.")
public final class Main {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(names = "--version", versionHelp = true, description = "Show the version.")
    boolean version;

    @Option(names = "--verbose", scope = ScopeType.INHERIT, description = "Show stack traces and the framework's log.")
    void verbose(boolean verbose) {
        console.setVerbose(verbose);
    }

    private final StdoutAndStderr console;

    private Main(StdoutAndStderr console) {
        this.console = console;
    }

    public static void main(String[] arguments) {
        SilentLoggingConfiguration.install();
        var console = StdoutAndStderr.ofProcess();
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            int status = console.report(failure);
            console.exit(status);
        });
        console.exit(commandLine(console).execute(arguments));
    }

    private static CommandLine commandLine(StdoutAndStderr console) {
        var commands = new CommandLine(new Main(console))
                .addSubcommand(new InitCommand(console))
                .addSubcommand(new RunCommand(console))
                .addSubcommand(new CheckCommand(console))
                .addSubcommand(new ExplainCommand(console))
                .addSubcommand(new ServeCommand(console))
                .addSubcommand(new ShellCommand(console))
                .setExpandAtFiles(false)
                .setParameterExceptionHandler((wrong, arguments) -> refuse(wrong))
                .setExecutionExceptionHandler((failure, command, parsed) -> console.report(failure));
        commands.getCommandSpec().version("weir " + Main.class.getPackage().getImplementationVersion());
        return commands;
    }

    /** What follows an unknown option may be a secret, as in a misspelt {@code --set}. */
    private static String withoutValues(ParameterException wrong) {
        if (wrong instanceof UnmatchedArgumentException unmatched && unmatched.isUnknownOption()) {
            return "Unknown option: '" + unmatched.getUnmatched().get(0).split("=", -1)[0] + "'";
        }
        return String.valueOf(wrong.getMessage())
                .replaceAll("('[\\w.-]+=)[^']+", "$1***")
                .replaceFirst("(?s)(format but was ).*", "$1***");
    }

    private static int refuse(ParameterException wrong) {
        CommandLine command = wrong.getCommandLine();
        command.getErr().println("weir: " + withoutValues(wrong));
        UnmatchedArgumentException.printSuggestions(wrong, command.getErr());
        if (command.getParent() == null) {
            command.usage(command.getErr());
        } else {
            command.getErr().println("'" + command.getCommandSpec().qualifiedName() + " --help' shows how to call it.");
        }
        return ExitCode.USAGE;
    }
}
