package weir.engine.planner.plugins;

/** An operator cannot be made until a plug-in returns that a step upstream names. */
public final class MissingPluginException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public MissingPluginException(ExtensionPoint<?> point, String name) {
        super(new PluginReference(point, name) + " has left; install or start a bundle that has it");
    }
}
