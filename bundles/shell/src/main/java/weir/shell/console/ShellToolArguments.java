package weir.shell.console;

import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The arguments that a launcher gives a console or a server: flags, and values as {@code --key=value}. */
public record ShellToolArguments(List<String> arguments) {
    public static ShellToolArguments of(String... arguments) {
        return new ShellToolArguments(List.of(arguments));
    }

    public boolean isInteractive() {
        return arguments.contains("--interactive");
    }

    public Optional<String> value(String key) {
        return values(key).findFirst();
    }

    public ConsolePreferences preferences() {
        var settings = new HashMap<String, String>();
        values("set").map(pair -> pair.split("=", 2)).forEach(pair -> settings.put(pair[0], pair[1]));
        return new ConsolePreferences(settings, arguments.contains("--color"), arguments.contains("--verbose"));
    }

    public Stream<String> values(String key) {
        String prefix = "--" + key + "=";
        return arguments.stream()
                .filter(argument -> argument.startsWith(prefix))
                .map(argument -> argument.substring(prefix.length()));
    }
}
