package weir.engine.planner.plugins;

import java.util.Locale;

/** A plug-in, by its name alone. */
public record PluginReference(ExtensionPoint<?> point, String name) {
    public PluginReference {
        name = name.toLowerCase(Locale.ROOT);
    }

    @Override
    public String toString() {
        return "the " + point.word() + " " + name;
    }
}
