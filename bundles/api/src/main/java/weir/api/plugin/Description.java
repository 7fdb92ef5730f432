package weir.api.plugin;

import java.util.List;

/**
 * What a plug-in says of itself, for listings and error messages.
 *
 * @param help one sentence
 * @param parameters its options or arguments; any other is refused
 * @param settings the settings that it reads, which {@code SET} then accepts
 */
public record Description(String name, String help, List<Parameter> parameters, List<Parameter> settings) {
    public Description {
        parameters = List.copyOf(parameters);
        settings = List.copyOf(settings);
    }

    public static Description of(String name, String help, Parameter... parameters) {
        return new Description(name, help, List.of(parameters), List.of());
    }

    public Description reading(Parameter... settings) {
        return new Description(name, help, parameters, List.of(settings));
    }
}
