package weir.api.plugin;

import org.osgi.annotation.versioning.ConsumerType;

/**
 * A whiteboard service that the engine finds by name, in any letter case. Publish it under the interface of its
 * extension point. Of two with one name there, the higher {@code service.ranking} wins.
 *
 * <p>A plug-in is called from many threads, so it keeps no state; what it makes may. Creating and describing it must be
 * cheap, since that happens at every start.
 */
@ConsumerType
public interface Plugin {
    Description describe();
}
