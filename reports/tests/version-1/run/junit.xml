<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="fogcheck" tests="4" skipped="1" failures="2" errors="0">
    <testsuite name="d3d9, Example GPU, example.dll 1.0" tests="4" skipped="1" errors="0" failures="2">
        <properties>
            <property name="suite version" value="0.1.0"/>
            <property name="backend" value="d3d9"/>
            <property name="device" value="Example GPU"/>
            <property name="driver" value="example.dll 1.0"/>
            <property name="profile" value="fp32"/>
            <property name="variants" value="pixel-centre=integer"/>
            <property name="seed" value="0"/>
            <property name="number of shards" value="1"/>
        </properties>
        <testcase name="fog.float" classname="fog">
            <skipped message="no float targets"/>
        </testcase>
        <testcase name="fog.linear" classname="fog"/>
        <testcase name="fog.table.exp" classname="fog.table">
            <failure message="diagnosed: w-inverted|z-for-w" type="rule">scene 1, pixel (3, 2): red is 0.75, expected 0.5 (0.498 to 0.502); mode=exp density=0.02 distance=34.7</failure>
        </testcase>
        <testcase name="light.spot" classname="light">
            <failure message="unexplained: table-distance" type="rule">scene 1, pixel (3, 2): red is 0.75, expected 0.5 (0.498 to 0.502); mode=exp density=0.02 distance=34.7</failure>
        </testcase>
    </testsuite>
</testsuites>
