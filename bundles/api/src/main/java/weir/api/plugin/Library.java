package weir.api.plugin;

import java.util.List;
import org.osgi.annotation.versioning.ConsumerType;

/** Many small plug-ins, published as one service. Each ranks as that service does. */
@ConsumerType
@FunctionalInterface
public interface Library {
    List<Plugin> plugins();
}
