/** The engine's front: the service, its sessions, and the component that wires it into a framework. */
@NullMarked
package weir.engine;

import org.jspecify.annotations.NullMarked;
