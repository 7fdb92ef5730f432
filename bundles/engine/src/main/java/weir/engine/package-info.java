/** The engine as a service, and the component that wires it into a framework. */
@NullMarked
package weir.engine;

import org.jspecify.annotations.NullMarked;
