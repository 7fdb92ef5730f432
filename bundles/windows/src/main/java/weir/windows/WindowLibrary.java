package weir.windows;

import java.util.List;
import org.osgi.service.component.annotations.Component;
import weir.api.plugin.Library;
import weir.api.plugin.Plugin;
import weir.windows.rows.LandmarkRowsWindow;
import weir.windows.rows.LatestRowPerKeyWindow;
import weir.windows.rows.NowWindow;
import weir.windows.rows.RangeWindow;
import weir.windows.rows.RowsWindow;
import weir.windows.rows.SessionWindow;
import weir.windows.rows.UnboundedWindow;
import weir.windows.rows.UntilConditionWindow;
import weir.windows.rows.ValueRangeWindow;
import weir.windows.timed.HopWindow;
import weir.windows.timed.LandmarkWindow;
import weir.windows.timed.TumbleWindow;

/** The stock windows. Each becomes a plug-in of its own, which another of the same name can replace. */
@Component(service = Library.class)
public final class WindowLibrary implements Library {
    @Override
    public List<Plugin> plugins() {
        return List.of(
                new TumbleWindow(),
                new HopWindow(),
                new LandmarkWindow(),
                new RangeWindow(),
                new NowWindow(),
                new UnboundedWindow(),
                new RowsWindow(),
                new LandmarkRowsWindow(),
                new SessionWindow(),
                new ValueRangeWindow(),
                new LatestRowPerKeyWindow(),
                new UntilConditionWindow());
    }
}
