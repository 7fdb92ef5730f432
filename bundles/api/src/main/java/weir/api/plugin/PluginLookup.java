package weir.api.plugin;

import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;

/** Finds other plug-ins. A query counts as using those that are looked up for it. */
@ProviderType
public interface PluginLookup {
    /** @param type the interface of an extension point */
    <P extends Plugin> Optional<P> findPlugin(Class<P> type, String name);

    /**
     * @param place where the user wrote the name
     * @throws ScriptException if there is none. It suggests a name, or the bundle that is missing
     */
    <P extends Plugin> P requirePlugin(Class<P> type, String name, Place place);
}
