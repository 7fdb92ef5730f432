package weir.kit;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import weir.api.plugin.Library;
import weir.api.plugin.Plugin;

/** Makes the plug-ins that the bundles on the class path declare as components, as a framework would. */
final class ClassPathPluginLoader {
    private static final Pattern IMPLEMENTATION = Pattern.compile("<implementation class=\"([^\"]+)\"");

    private ClassPathPluginLoader() {}

    static List<Plugin> plugins() {
        List<Class<?>> classes = classes();
        var plugins = new ArrayList<Plugin>();
        Comparator<Constructor<?>> byNeeds = Comparator.comparingInt(Constructor::getParameterCount);
        classes.stream()
                .filter(type -> Plugin.class.isAssignableFrom(type) || Library.class.isAssignableFrom(type))
                .<Constructor<?>>map(type -> type.getConstructors()[0])
                .sorted(byNeeds)
                .forEach(constructor -> {
                    Object made = make(constructor, plugins);
                    plugins.addAll(made instanceof Library library ? library.plugins() : List.of((Plugin) made));
                });
        return plugins;
    }

    /** A constructor's parameters are plug-ins that need none. */
    private static Object make(Constructor<?> constructor, List<Plugin> known) {
        try {
            return constructor.newInstance(Stream.of(constructor.getParameterTypes())
                    .map(type ->
                            known.stream().filter(type::isInstance).findFirst().orElseThrow())
                    .toArray());
        } catch (ReflectiveOperationException failure) {
            throw new IllegalStateException("cannot make " + constructor.getName(), failure);
        }
    }

    private static List<Class<?>> classes() {
        var classes = new ArrayList<Class<?>>();
        try {
            for (URL manifest : Collections.list(
                    ClassPathPluginLoader.class.getClassLoader().getResources(JarFile.MANIFEST_NAME))) {
                String root = manifest.toString().replace(JarFile.MANIFEST_NAME, "");
                for (String descriptor : descriptorsOf(manifest)) {
                    try (InputStream in = new URL(root + descriptor.strip()).openStream()) {
                        Matcher implementation =
                                IMPLEMENTATION.matcher(new String(in.readAllBytes(), StandardCharsets.UTF_8));
                        if (implementation.find()
                                && !implementation.group(1).equals("weir.engine.EngineOsgiComponent")) {
                            classes.add(Class.forName(implementation.group(1)));
                        }
                    }
                }
            }
        } catch (IOException | ClassNotFoundException failure) {
            throw new IllegalStateException("cannot read the components on the class path", failure);
        }
        return classes;
    }

    private static List<String> descriptorsOf(URL manifest) throws IOException {
        try (InputStream in = manifest.openStream()) {
            String listed = new Manifest(in).getMainAttributes().getValue("Service-Component");
            return listed == null ? List.of() : List.of(listed.split(",", -1));
        }
    }
}
