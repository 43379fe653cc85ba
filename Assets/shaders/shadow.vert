// A place on the road, in the model's axes.
layout(location = 0) in vec3 corner;

uniform mat4 worldFromModel;
// Converts east and north to the coordinates of the map of real shade. x is a scale, and yz is an offset.
uniform vec3 seenFromWorld;

out vec2 inMap, inSeenMap;

void main() {
    vec3 place = (worldFromModel * vec4(corner, 1.0)).xyz;
    gl_Position = project(place);
    inSeenMap = place.xy * seenFromWorld.x + seenFromWorld.yz;
    inMap = corner.xy * mapFromModel.xy + mapFromModel.zw;
}
