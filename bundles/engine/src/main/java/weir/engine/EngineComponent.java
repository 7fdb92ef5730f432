package weir.engine;

import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.osgi.framework.Bundle;
import org.osgi.framework.Constants;
import org.osgi.framework.ServiceReference;
import org.osgi.service.component.AnyService;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;
import weir.api.engine.Engine;
import weir.api.engine.Session;
import weir.api.plugin.Library;
import weir.api.plugin.Plugin;
import weir.engine.plugins.Whiteboard;

/** Publishes the engine, and keeps its whiteboard in step with the service registry. */
@Component(service = Engine.class)
public final class EngineComponent implements Engine {
    private static final String PLUGINS = "(|"
            + "(objectClass=weir.api.plugin.Library)"
            + "(objectClass=weir.api.syntax.Language)"
            + "(objectClass=weir.api.bind.DeclarationKind)"
            + "(objectClass=weir.api.bind.Macro)"
            + "(objectClass=weir.api.bind.Rewrite)"
            + "(objectClass=weir.api.operator.OperatorKind)"
            + "(objectClass=weir.api.window.*Window*)"
            + "(objectClass=weir.api.function.*Function)"
            + "(objectClass=weir.api.function.SimpleAggregate)"
            + "(objectClass=weir.api.io.Format)"
            + "(objectClass=weir.api.io.Transport))";

    private final Whiteboard whiteboard = new Whiteboard();
    private final LocalEngine engine = new LocalEngine(whiteboard, Clock.systemUTC());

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

    @Override
    public Session open(Map<String, String> settings, Consumer<String> warnings) {
        return engine.open(settings, warnings);
    }

    @Override
    public List<Engine.Installed> plugins() {
        return engine.plugins();
    }
}
