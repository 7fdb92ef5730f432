package weir.engine;

import java.net.URL;
import java.time.Clock;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleEvent;
import org.osgi.framework.Constants;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.SynchronousBundleListener;
import org.osgi.service.component.AnyService;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Modified;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;
import weir.api.plugin.Library;
import weir.api.plugin.Plugin;
import weir.engine.planner.plugins.PluginWhiteboard;

/** Holds the engine, and keeps it in step with the service registry and its configuration. */
@Component(service = EngineOsgiComponent.class, configurationPid = "weir.engine")
public final class EngineOsgiComponent {
    private static final String PLUGINS = "(|"
            + "(objectClass=weir.api.plugin.Library)"
            + "(objectClass=weir.api.syntax.Language)"
            + "(objectClass=weir.api.bind.*DeclarationKind)"
            + "(objectClass=weir.api.bind.Macro)"
            + "(objectClass=weir.api.bind.Rewrite)"
            + "(objectClass=weir.api.operator.OperatorKind)"
            + "(objectClass=weir.api.window.*Window*)"
            + "(objectClass=weir.api.function.*Function)"
            + "(objectClass=weir.api.function.SimpleAggregate)"
            + "(objectClass=weir.api.load.*)"
            + "(objectClass=weir.api.io.Format)"
            + "(objectClass=weir.api.io.Transport))";

    private final PluginWhiteboard whiteboard = new PluginWhiteboard();
    private final LocalEngine engine;

    @Activate
    public EngineOsgiComponent(BundleContext context, Map<String, Object> properties) {
        engine = new LocalEngine(whiteboard, Clock.systemUTC(), resource -> neighbours(context, resource));
        configure(properties);
        // The framework stops its bundles in any order, and queries should end before their plug-ins leave.
        context.addBundleListener((SynchronousBundleListener) event -> {
            if (event.getType() == BundleEvent.STOPPING
                    && event.getBundle().getBundleId() == Constants.SYSTEM_BUNDLE_ID) {
                engine.close();
            }
        });
    }

    @Modified
    void configure(Map<String, Object> properties) {
        engine.configure(properties.entrySet().stream()
                .filter(property -> !property.getKey().matches("(component|service|osgi|felix)\\..*|.*\\.target"))
                .collect(Collectors.toMap(Map.Entry::getKey, property -> String.valueOf(property.getValue()))));
    }

    /** In every framework, the host of a resource's URL stands for its bundle. */
    private static List<URL> neighbours(BundleContext context, URL resource) {
        String path = resource.getPath();
        for (Bundle bundle : context.getBundles()) {
            URL entry = bundle.getEntry(path);
            if (entry != null && entry.getHost().equals(resource.getHost())) {
                return Collections.list(bundle.findEntries(path.substring(0, path.lastIndexOf('/') + 1), "*", true));
            }
        }
        return List.of();
    }

    @Reference(
            service = AnyService.class,
            target = PLUGINS,
            cardinality = ReferenceCardinality.MULTIPLE,
            policy = ReferencePolicy.DYNAMIC,
            updated = "addPlugin")
    void addPlugin(Object service, ServiceReference<?> reference) {
        Bundle bundle = reference.getBundle();
        // A service that is wired to another copy of the API is none of this engine's.
        if (bundle != null && (service instanceof Plugin || service instanceof Library)) {
            int ranking = reference.getProperty(Constants.SERVICE_RANKING) instanceof Integer given ? given : 0;
            whiteboard.add(
                    reference,
                    service,
                    Objects.requireNonNullElse(bundle.getSymbolicName(), bundle.getLocation()),
                    ranking);
        }
    }

    void removePlugin(ServiceReference<?> reference) {
        whiteboard.remove(reference);
    }

    @Deactivate
    void deactivate() {
        engine.close();
    }

    LocalEngine engine() {
        return engine;
    }
}
