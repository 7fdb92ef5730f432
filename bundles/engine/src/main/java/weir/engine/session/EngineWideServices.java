package weir.engine.session;

import java.net.URL;
import java.time.Clock;
import java.util.List;
import java.util.function.Function;
import weir.engine.planner.plugins.PluginWhiteboard;
import weir.engine.runtime.store.HeapBudget;
import weir.engine.runtime.task.TaskSupervisor;

/**
 * What all the sessions of an engine share.
 *
 * @param neighbours gives the resources in and below the folder of one in a bundle
 */
public record EngineWideServices(
        PluginWhiteboard whiteboard,
        TaskSupervisor supervisor,
        HeapBudget heap,
        Clock clock,
        Function<URL, List<URL>> neighbours) {}
